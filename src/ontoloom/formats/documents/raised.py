"""Superscripts in plain text."""

import re

_NUMBER = re.compile(r"[-−–]?\d")
_WORD_END = re.compile(r"(?:[^\W\d_]{3}|[.,;:])\Z")


def before_raised(text: str, raised: str) -> str:
    """What keeps 10³ from reading as 103, and a note's number out of a name. "m2" and "Ca2+" need nothing."""
    if text[-1:].isdigit():
        return "^" if _NUMBER.match(raised) else ""
    return " " if raised[:1].isalnum() and _WORD_END.search(text[-3:]) else ""
