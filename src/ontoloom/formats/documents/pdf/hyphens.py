"""Tells a hyphen that only divides a word at the end of a line from one that belongs to it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

_WORD = re.compile(r"\w+(?:-\w+)*")
_DIVIDED = re.compile(r"\w+[-‐]\n\w+")
_LAST_WORD = re.compile(r"(?<![\w-])([\w-]*?)(\w+)[-‐]\Z")
_FIRST_WORD = re.compile(r"(\w+)(-?)")
# Parts that take a hyphen in English, even where the document uses the compound only once.
_FIRST_PART = re.compile("self|well|non|cross|half|quasi|long|short|high|low")
_LAST_PART = re.compile(
    "based|induced|related|associated|(?:in)?dependent|mediated|specific|like|free|treated|resistant|containing"
    "|derived|driven|scale|term|level|wide|binding|known|controlled"
)
# Parts that never do, though some are also words.
_ENDING = re.compile(r"(?:ing|ness|less|ment|ship|able|ful|est|er|her|it(?:y|ie)|hood|ward)s?|.*(?:ly|[ai]tions?|ized)")
_PREFIX = re.compile("in|un|re|de|en|co[mn]|pr[eo]|dis|per|for|sub|out|over|under|with|[tw]here|how|any")


class Joiner:
    """The evidence is how the document spells its words within lines."""

    def __init__(self, lines: Sequence[str]) -> None:
        whole = _WORD.findall(_DIVIDED.sub(" ", "\n".join(lines)).lower())
        self._words = Counter(part for word in whole for part in word.split("-"))
        self._alone = set(whole)
        self._pairs = Counter(pair for word in whole for pair in pairwise(word.split("-")))

    def joint(self, above: str, below: str) -> tuple[int, str]:
        """How many characters the upper line loses at its end, and what goes between the two."""
        last, first = _LAST_WORD.search(above[-80:]), _FIRST_WORD.match(below)
        if last and first:
            if first[1] in ("and", "or") and not self._words[(last[2] + first[1]).lower()]:
                return 0, " "
            return int(not self._belongs(last[2], first[1], in_compound=bool(last[1] or first[2]))), ""
        is_unspaced = all(unicodedata.east_asian_width(end) in "WF" for end in (above[-1], below[0]))
        is_korean = "\uac00" <= below[0] <= "\ud7a3"
        is_tied = above[-1] in "-/–" and above[-2:-1].strip()
        return 0, "" if (is_unspaced and not is_korean) or is_tied else " "

    def _belongs(self, last: str, first: str, *, in_compound: bool) -> bool:
        head, tail = last.lower(), first.lower()
        if self._words[head + tail] or self._pairs[head, tail]:
            return self._pairs[head, tail] > self._words[head + tail]
        if not (last.isalpha() and first.isalpha()) or min(len(last), len(first)) == 1:
            return True
        if last[-1].isupper() != first[0].isupper():
            return True
        if _PREFIX.fullmatch(head) or _ENDING.fullmatch(tail):
            return False
        if (_FIRST_PART.fullmatch(head) and len(tail) > 3) or (_LAST_PART.fullmatch(tail) and len(head) > 3):
            return True
        if any(self._words[form] for form in (head + tail + "s", (head + tail).removesuffix("s"))):
            return False
        if head in self._alone and min(len(head), len(tail)) > 4:
            return True
        is_word = [len(part) > 2 and self._words[part] > 0 for part in (head, tail)]
        return all(is_word) or (in_compound and head in ("of", "the", "to", "and", "by"))
