"""Names and texts as the words that they are matched by: without case, accents, plurals or possessives."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from ontoloom.core.names import UNSPACED
from ontoloom.runtime.tokens import Array

_LETTERS = rf"[^\W\d_{UNSPACED}]++[\u0300-\u036f\u0900-\u0dff]*+"
# Each character of a script without spaces is a word, and so is each mark that a name cannot run across unnoticed.
WORD = re.compile(
    rf"(?:{_LETTERS})+(?:['’]s\b)?|\d+|[{UNSPACED}+#%,;:!?，、；：。！？]|(?<=[a-z]{{3}})\.(?=\s)|\n\s*\n"
)
_BREAKS = frozenset(",;:!?、。.")
_ACCENT = re.compile("[\u0300-\u036f]")
_PLURAL = re.compile(r"(?<=\w{3})(?:(?<=s)is|(?<=[sxz])es?|(?<=[cs]h)es?|(?<![sui])s)$")
_INVERTED = re.compile(r",\s+")
_MAX_INVERTED_PARTS = 4
_MAX_ABBREVIATION = 5

MINOR_WORDS = frozenset(WORD.findall("a an and as at by for from has have in is of on the to was with"))

STEP = np.uint64(0x9E3779B97F4A7C15)
"""The key of several words is that of all but the last, times this, plus that of the last."""


@lru_cache(maxsize=2**17)
def stem(word: str) -> str:
    if word.isspace():
        return "."
    word = word.removesuffix("'s").removesuffix("’s")
    plain = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", word))).casefold()
    # AIDS is no plural of AID.
    if word.isupper() and len(word) <= _MAX_ABBREVIATION:
        return plain
    return plain[:-3] + "y" if plain.endswith("ies") and len(plain) > 4 else _PLURAL.sub("", plain)


def stems(name: str) -> list[str]:
    words = [stem(word) for word in WORD.findall(name)]
    while words and words[-1] in _BREAKS:
        words.pop()
    return words


@lru_cache(maxsize=2**17)
def text_key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest())


def text_keys(texts: Iterable[str]) -> Array:
    return np.fromiter(map(text_key, texts), np.uint64)


def words_key(words: Iterable[str]) -> int:
    key = 0
    for word in words:
        key = (key * int(STEP) + text_key(word)) % 2**64
    return key


def uninverted(name: str) -> str | None:
    """ "Renal Failure" for "Failure, Renal"."""
    parts = _INVERTED.split(name)
    return " ".join(parts[::-1]) if 1 < len(parts) <= _MAX_INVERTED_PARTS else None


def needs_capitals(name: str) -> bool:
    """Whether the name is an abbreviation, such as ALL, that a word in small letters must not be taken for."""
    return sum(map(str.isalpha, name[:20])) <= _MAX_ABBREVIATION and " " not in name and sum(map(str.isupper, name)) > 1
