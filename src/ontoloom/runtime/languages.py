"""Finds the passages that a model cannot read."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

import pycld2

from ontoloom.core.document import Unread
from ontoloom.runtime.tokens import Tokens

_WORD = re.compile(r"[^\W\d_]+")
_LATIN = re.compile(r"[a-zß-ɏḀ-ỿ]")
_KANA = re.compile(r"[\u3040-\u30ff]")
# A title in quotes, or a name's native spelling in brackets, does not make its sentence foreign.
_ASIDE = re.compile(r'\([^()]*\)|"[^"]*"|“[^“”]*”')
_MIN_PLAIN_WORDS, _MIN_LATIN_WORDS = 4, 5
# Traditional characters are a script, not a language; and short English sentences are taken for Scots or Seselwa.
_SAME_LANGUAGE = {"ChineseT": "Chinese", "SCOTS": "English", "SESELWA": "English"}
_MIN_TRAINING_SHARE = 0.03


def languages_of(texts: Iterable[str]) -> tuple[str, ...]:
    """The languages that make up a real part of the texts."""
    characters: Counter[str] = Counter()
    for text in texts:
        for language, share in _shares(text).items():
            characters[language] += share * len(text)
    return tuple(name for name, count in characters.most_common() if count >= _MIN_TRAINING_SHARE * characters.total())


def foreign_passages(text: str, tokens: Tokens, known: Collection[str]) -> list[Unread]:
    """The sentences among `tokens` that are in none of the `known` languages."""
    if not known:
        return []
    whole = tokens.span()
    shares = _shares(text[slice(*whole)])
    if all(language in known for language in shares):
        return []
    passages = []
    sentences = tokens.sentence_ranges()
    for first, stop in sentences:
        span = tokens.span(first, stop - 1)
        # A sentence that is too short to tell is taken to be in the window's main language.
        language = next(iter(_shares(text[slice(*span)]) or shares))
        if language not in known:
            passages.append(Unread(span, language))
    return [Unread(whole, next(iter(shares)))] if len(passages) == len(sentences) else passages


def _shares(text: str) -> dict[str, int]:
    """Percent per language, the largest first; empty when the text is too short to tell."""
    words = _WORD.findall(_ASIDE.sub(" ", text))
    if len(words) < _MIN_PLAIN_WORDS:
        words = _WORD.findall(text)
    # Names look foreign in any language, so only words without capitals give evidence.
    evidence = " ".join([word for word in words if word == word.lower()])
    other_letters = 0 if evidence.isascii() else len(_LATIN.sub("", evidence).replace(" ", ""))
    # One letter of another script says about as much as a Latin word does.
    is_other_script = other_letters >= max(4, len(words))
    if not is_other_script and evidence.count(" ") + 1 < _MIN_LATIN_WORDS:
        return {}
    reliable, _, found = pycld2.detect(evidence, isPlainText=True, bestEffort=is_other_script)
    if not reliable and not is_other_script:
        return {}
    # Chinese whose characters all occur in Japanese is taken for that, though Japanese sentences have kana.
    names = _SAME_LANGUAGE | ({} if _KANA.search(evidence) else {"Japanese": "Chinese"})
    shares: Counter[str] = Counter()
    for name, code, share, _ in found:
        if code != "un":
            shares[names.get(name, name).title()] += share
    return shares
