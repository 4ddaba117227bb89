"""When two spellings are one name."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

# Signs that tell names apart (C, C++, C#; 5, 5%, $5) stay; other punctuation only separates words.
_WORD = re.compile(r"\d+(?:[.,]\d+)+|(?<!\S)[-−](?=\d)|(?:[^\W_]|[^\x00-\xbf\u2000-\u206f\u3000-\u303f])+|[+#%$£¥<>]")
_DOTTED = re.compile(r"\b(?:[^\W\d]\.){2,}|\b(?:[^\W\d]\.)+[^\W\d]$")
# "IL-6", "IL 6" and "IL6".
_BEFORE_DIGIT = re.compile(r"(?<=[^\W\d]) (?=\d)")
_POSSESSIVE = re.compile(r"\s?['’]s\b")
_PEOPLE = re.compile(r"per|pers|peop|people|person|persons", re.IGNORECASE)

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
"""As a character class, the scripts that put no space between words."""
_INSIDE_WORD = re.compile(rf"[^\W_{UNSPACED}]{{2}}")


@lru_cache(maxsize=2**16)
def name_key(name: str) -> str:
    """The name without case, punctuation, spacing, a leading "the" or a possessive."""
    plain = _POSSESSIVE.sub("", unicodedata.normalize("NFKC", name).casefold())
    words = _WORD.findall(_DOTTED.sub(lambda letters: letters[0].replace(".", ""), plain))
    if len(words) > 1 and words[0] == "the":
        del words[0]
    return _BEFORE_DIGIT.sub("", " ".join(words)) or name


def is_whole_words(text: str, start: int, end: int) -> bool:
    return not any(at and _INSIDE_WORD.match(text, at - 1) for at in (start, end))


def spans_of(name: str, text: str) -> tuple[tuple[int, int], ...]:
    """Where a name stands in a text: as whole words, or failing that, within words."""
    spans = tuple(match.span() for match in re.finditer(re.escape(name), text, re.IGNORECASE)) if name.strip() else ()
    return tuple(span for span in spans if is_whole_words(text, *span)) or spans


def is_abbreviation(name: str) -> bool:
    """Whether a name is written like "WHO", "U.S.", "5-FU" or "mRNA"."""
    capitals = sum(map(str.isupper, name))
    return len(name) <= 10 and " " not in name and capitals >= 2 and 2 * capitals >= sum(map(str.isalpha, name))


def people(entity_types: Iterable[str]) -> set[str]:
    """The types that are people, by their names."""
    return set(filter(_PEOPLE.fullmatch, entity_types))
