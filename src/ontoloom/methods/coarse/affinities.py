"""Which noun chunks suit which entity type, learned from texts that only list their relation types."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ontoloom.methods.coarse.triples import Candidate

# A kind's affinity starts from nothing, and a word's from that of its kind, with the weight of this many chunks.
_PRIOR_CHUNKS = 5
_LEAST = 0.03


class Text(NamedTuple):
    entity_types: Collection[str]
    """The ends of its relation types."""
    candidates: Sequence[Candidate]


def affinities(texts: Sequence[Text]) -> dict[str, dict[str, float]]:
    """Per entity type and clue, the share of chunks with that clue that are there because of the type.

    If names of people stand in 93% of the texts with the type and in 13% of the others, the type put one into 92%.
    """
    holding = Counter(clue for text in texts for clue in {c for one in text.candidates for c in (one.kind, one.word)})
    result = {}
    for entity_type in sorted({name for text in texts for name in text.entity_types}):
        own = [text.candidates for text in texts if entity_type in text.entity_types]
        # A type that every text has leaves nothing to compare with.
        if not (others := len(texts) - len(own)):
            continue
        holding_own = Counter(
            clue for candidates in own for clue in {c for one in candidates for c in (one.kind, one.word)}
        )
        chunks = Counter(clue for candidates in own for one in candidates for clue in (one.kind, one.word))
        caused = {}
        for clue, count in holding_own.items():
            anyway = (holding[clue] - count + 1) / (others + 1)
            # Of a clue that nearly every text holds, a small excess is chance and must not be blown up.
            caused[clue] = max(count - anyway * len(own), 0) / max(1 - anyway, 0.5)
        known = result[entity_type] = {"": _LEAST}
        for word, kind in sorted({(one.word, one.kind) for candidates in own for one in candidates}):
            known[kind] = round(_LEAST + caused[kind] / (chunks[kind] + _PRIOR_CHUNKS), 3)
            if chunks[word] > 1:
                known[word] = round((caused[word] + _PRIOR_CHUNKS * known[kind]) / (chunks[word] + _PRIOR_CHUNKS), 4)
    return result
