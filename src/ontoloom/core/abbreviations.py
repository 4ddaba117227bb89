"""The abbreviations that a text defines, as in "acute renal failure (ARF)" (Schwartz and Hearst 2003)."""

import re

from ontoloom.core.document import Span

_BRACKETED = re.compile(r"\s*[(\[]\s*([^\W_][\w/+-]{1,9})\s*[)\],;]")
_WORD = re.compile(r"[^\W_]+")
_LOOK_BACK = 120


def defined_in(text: str) -> dict[str, Span]:
    """Per abbreviation, where its first definition's long form stands."""
    defined: dict[str, Span] = {}
    for opening in re.finditer(r"[(\[]", text):
        if (short := _BRACKETED.match(text, opening.start())) and short[1] != short[1].lower():
            before = text[max(0, opening.start() - _LOOK_BACK) : opening.start()]
            clause = re.split(r"[.;:()\[\]]", before)[-1]
            if short[1] not in defined and (start := _long_form(short[1], clause)) is not None:
                offset = opening.start() - len(clause)
                defined[short[1]] = offset + start, offset + len(clause.rstrip())
                defined.setdefault(short[1].removesuffix("s"), defined[short[1]])
    return defined


def _long_form(short: str, clause: str) -> int | None:
    """The last word's start from which the letters run through the clause, within a few words more than letters."""
    letters = [letter for letter in short.lower() if letter.isalnum()]
    words = list(_WORD.finditer(clause))[-min(len(letters) + 5, 2 * len(letters)) :]
    initials = "".join(word[0][0] for word in words).lower()
    if initials.endswith("".join(letters)) and len(initials) == len(words):
        return words[-len(letters)].start()
    for word in reversed(words):
        remaining = iter(clause[word.start() :].lower())
        if word[0].lower().startswith(letters[0]) and all(letter in remaining for letter in letters):
            return word.start()
    return None
