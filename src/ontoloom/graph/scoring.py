"""A fact's score, from those of its statements. docs/graphs.md gives the rule."""

import math
import re
import unicodedata
import zlib
from collections.abc import Sequence

import msgspec

from ontoloom.graph.stances import STANCES

_DIGITS = 6
_NEGATED = STANCES.index("negated")
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_SIGNS = re.compile(r"[\W_]+")
_decode_statements = msgspec.json.Decoder(list[tuple[int, int, float]]).decode


def wording_of(evidence: str) -> int:
    """The same for copies of a sentence, whatever their case, spacing and punctuation."""
    if not evidence.isascii():
        evidence = _SIGNS.sub("", unicodedata.normalize("NFKC", evidence))
    # A checksum will do: it only tells apart the statements of one fact.
    return zlib.crc32(evidence.casefold().encode().translate(None, _ASCII_SIGNS))


def fact_score(statements: str) -> float:
    """From a JSON list with each statement's stance, wording and score. The graph's SQL calls it."""
    surest: list[dict[int, float]] = [{} for _ in STANCES]
    for stance, wording, score in _decode_statements(statements):
        if score > surest[stance].get(wording, -1):
            surest[stance][wording] = score
    own = next(filter(None, surest))
    score = _combined(sorted(own.values(), reverse=True))
    if own is surest[0] and (against := math.fsum(surest[_NEGATED].values())):
        support = math.fsum(own.values())
        score *= support / (support + against)
    return round(score, _DIGITS)


def _combined(scores: Sequence[float]) -> float:
    """The surest comes first. A model repeats its errors, so the weights of all the others add up to less than 1."""
    further = (1 - score / (rank * (rank + 1)) for rank, score in enumerate(scores[1:], 1))
    return 1 - (1 - scores[0]) * math.prod(further)
