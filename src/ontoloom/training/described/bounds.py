"""Where a name starts is a convention. A model has its own, and a schema's examples show the user's."""

import re
from collections.abc import Sequence

from ontoloom.core.schema import EntityType
from ontoloom.knowledge.alignment import Named

_ARTICLE = "the "
# "President", "Sen." and "Texas Gov.", but not a word that only opens a sentence.
_TITLES = re.compile(r"(?:(?<=[^.!?] )[A-Z][a-z]+ |\b[A-Z][a-z]{1,3}\. ){1,3}$")
_LOOK_BACK = 60


def like_examples(
    texts: Sequence[str], mentions: Sequence[Sequence[Named]], kinds: Sequence[EntityType]
) -> list[list[Named]]:
    """A type's names keep their article, or take in their titles, only if one of its examples does."""
    examples = {kind.name: kind.examples for kind in kinds}
    with_article = {kind for kind, own in examples.items() if any(example.startswith(_ARTICLE) for example in own)}
    with_titles = {
        name.type
        for text, own in zip(texts, mentions, strict=True)
        for name in own
        if (start := _with_titles(text, name, 0)) < name.start and text[start : name.end] in examples[name.type]
    }

    def start_of(text: str, name: Named, limit: int) -> int:
        if text.startswith(_ARTICLE, name.start, name.end - 1) and name.type not in with_article:
            return name.start + len(_ARTICLE)
        return _with_titles(text, name, limit) if name.type in with_titles else name.start

    return [
        [name._replace(start=start_of(text, name, own[at - 1].end if at else 0)) for at, name in enumerate(own)]
        for text, own in zip(texts, mentions, strict=True)
    ]


def _with_titles(text: str, name: Named, limit: int) -> int:
    titles = _TITLES.search(text, max(limit, name.start - _LOOK_BACK), name.start)
    return titles.start() if titles else name.start
