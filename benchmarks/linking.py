"""Links BC5CDR's labelled disease mentions to MEDIC, each on its own and without its id.

python benchmarks/linking.py DATA [--split Development]
"""

import time
from collections import Counter
from collections.abc import Iterator

from arguments import parser_for

import ontoloom
from ontoloom.core.document import Entity


def verdicts(kg: ontoloom.KnowledgeGraph, document: ontoloom.Document) -> Iterator[tuple[str, bool]]:
    """How each mention was linked, and whether to an id that it is labelled with, or one that MEDIC merged it into."""
    labels: dict[tuple[int, int], set[str]] = {}
    for entity in document.entities:
        for span in entity.mentions if entity.type == "Disease" else ():
            labels.setdefault(span, set()).add(f"MESH:{entity.id}")
    bare = [Entity("Disease", document.text[slice(*span)], (span,)) for span in labels]
    for entity in kg.link(ontoloom.Document(document.text, entities=bare)).entities:
        nearly = "nearly a listed name" if entity.sure_id else "a guess"
        how = {None: "not linked", 1: "a listed name"}.get(entity.link_score, nearly)
        yield how, bool(labels[entity.mentions[0]] & {entity.id, *entity.other_ids})


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--split", default="Test")
    options = parser.parse_args()
    kg = ontoloom.KnowledgeGraph(options.data / "vocabularies/CTD_diseases.tsv")
    documents = list(ontoloom.read(options.data / f"bc5cdr/CDR_{options.split}Set.PubTator.txt"))
    started = time.perf_counter()
    counts = Counter(verdict for document in documents for verdict in verdicts(kg, document))
    seconds = time.perf_counter() - started
    print("| Linked by | Mentions | Right |\n|---|---|---|")
    for how in ("a listed name", "nearly a listed name", "a guess", "not linked", "all"):
        own = Counter({key: count for key, count in counts.items() if how in (key[0], "all")})
        right = sum(count for (_, is_right), count in own.items() if is_right)
        print(f"| {how} | {own.total():,} | {100 * right / max(own.total(), 1):.1f}% |")
    print(f"\n{counts.total() / seconds:,.0f} mentions a second.")


if __name__ == "__main__":
    main()
