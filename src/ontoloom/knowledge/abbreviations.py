"""Names in a text, read in the light of the abbreviations that it defines."""

import re
from itertools import chain

from ontoloom.core.abbreviations import defined_in
from ontoloom.knowledge.names import Found


def with_abbreviations(text: str, found: list[Found]) -> list[Found]:
    """An abbreviation that the text defines means what its long form ends in, whatever else the graph lists it for."""
    if not (defined := defined_in(text)):
        return found
    by_end = {match.end: match.concepts for match in found}
    meanings = {short: by_end.get(end, ()) for short, (_, end) in defined.items()}
    # "ARF-related" holds one, and "5-FU" is one.
    words = chain(re.finditer(r"\w+", text), re.finditer(r"\w+(?:[/+-]\w+)+", text))
    uses = [Found(*word.span(), meanings[word[0]]) for word in words if word[0] in meanings]
    kept: list[Found] = []
    for match in sorted([*uses, *found], key=lambda match: (match.start, -match.end)):
        if not kept or kept[-1].end <= match.start:
            kept.append(match)
    return kept
