"""Tells the user which parts of the documents a model left unread."""

import logging
from collections.abc import Iterable, Iterator, Sequence

from ontoloom.core.document import Document, characters_in

log = logging.getLogger(__name__)


def reported(documents: Iterable[Document], model: str, languages: Sequence[str]) -> Iterator[Document]:
    with_references = 0
    for document in documents:
        if passages := document.foreign_passages():
            log.warning(
                "%s: %s of its %s characters, from offset %d, are in %s and were not read: %s reads %s. "
                "Translate the text, or train a model on that language.",
                document.id or "The text",
                f"{characters_in(passages):,}",
                f"{len(document.text):,}",
                passages[0].span[0],
                " and ".join(dict.fromkeys(str(passage.language) for passage in passages)),
                model,
                " and ".join(languages),
            )
        with_references += any(passage.part for passage in document.unread)
        yield document
    if with_references:
        plural = "s" * (with_references > 1)
        log.info("No facts are taken from the reference list%s of %d document%s.", plural, with_references, plural)
