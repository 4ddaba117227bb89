"""The schema of documents that have relation types but no facts."""

import heapq
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ontoloom.core.document import Document, Triple
from ontoloom.core.schema import EXAMPLES, EntityType, RelationType, Schema, as_example


def tally(documents: Iterable[Document]) -> tuple[Schema, Mapping[Triple, Sequence[float]]]:
    """The types that occur, the most frequent first, and each edge's scores. Counts are of distinct passages."""
    support: dict[Triple, array[float]] = defaultdict(lambda: array("d"))
    examples: dict[Triple, list[tuple[float, int, str]]] = defaultdict(list)
    ends: Counter[str] = Counter()
    symmetric: set[str] = set()
    seen: set[int] = set()
    for document in documents:
        symmetric.update(document.symmetric)
        passages: dict[str, dict[Triple, float]] = {}
        for evidence in document.type_evidence:
            passages.setdefault(document.text[slice(*evidence.span)], {})[evidence.type] = evidence.score
        for passage, scores in passages.items():
            # A footer on every page would otherwise turn one error into a thousand witnesses.
            if hash(passage) in seen:
                continue
            seen.add(hash(passage))
            ends.update({end for edge in scores for end in edge[::2]})
            for edge, score in scores.items():
                support[edge].append(score)
                # Of passages that are about equally sure, the shortest shows a type best.
                examples[edge] = heapq.nlargest(EXAMPLES, [*examples[edge], (round(score, 2), -len(passage), passage)])
    relation_types = (
        RelationType(
            *edge,
            count=len(support[edge]),
            symmetric=edge[1] in symmetric,
            examples=tuple(as_example(passage) for *_, passage in examples[edge]),
        )
        for edge in sorted(support, key=lambda edge: (-len(support[edge]), edge))
    )
    entity_types = (EntityType(name, ends[name]) for name in sorted(ends, key=lambda name: (-ends[name], name)))
    return Schema(tuple(entity_types), tuple(relation_types)), support
