"""Has a capped sample of passages labelled by a teacher, once."""

import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ontoloom.core.document import Document
from ontoloom.core.errors import UsageError
from ontoloom.core.schema import Schema
from ontoloom.training.remote.access import address
from ontoloom.training.remote.asking import ask, check_usable, listed, unusable_in
from ontoloom.training.remote.cache import Cache
from ontoloom.training.remote.chat import Chat
from ontoloom.training.remote.connection import Connection, TeacherError
from ontoloom.training.remote.sample import most_varied_first, within, words_in

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Teacher:
    """An OpenAI-compatible server. `model` defaults to the only one it lists; `words` caps the text sent."""

    url: str
    model: str | None = None
    words: int = 30_000

    def __post_init__(self) -> None:
        address(self.url)


def labelled_by(teacher: Teacher, passages: Sequence[str], schema: Schema, cache: Path, seed: int) -> list[Document]:
    """The passages that have a usable answer. Those in `cache` are not sent again, and count towards the cap."""
    if not schema.type_names():
        raise UsageError("The schema has no types for the teacher to label. Add some.")
    ordered = most_varied_first(passages, seed)
    sample = within(teacher.words, ordered)
    if not sample:
        raise UsageError(f"None of the {len(ordered):,} passages fits in teacher_words={teacher.words}. Raise it.")
    with closing(Connection(teacher.url)) as connection:
        # Even the request for the model's name comes after this notice, so it cannot yet allow for the cache.
        log.info(f"Sending {_amount(sample)} and the schema to {connection.host}, unless answered already in {cache}.")
        chat = Chat(connection, teacher.model)
        saved = Cache(cache, schema, chat.model)
        answers = saved.read(ordered)
        if answers:
            spent = words_in(passage for passage in ordered if passage in answers)
            sample = within(teacher.words - spent, (passage for passage in ordered if passage not in answers))
            log.info(f"{len(answers):,} passages are answered already; {_amount(sample)} are left to send.")
        answers |= {document.text: document for document in ask(chat, sample, schema, saved)}
    # Answers arrive in any order, and training must not depend on it.
    documents = [answers[passage] for passage in sorted(answers)]
    check_usable(documents, saved)
    if unusable := unusable_in(documents):
        log.warning(f"{unusable.total():,} passages are left unlabelled, their answers unusable: {listed(unusable)}.")
    labelled = [document for document in documents if document.entities is not None]
    entities = sum(len(document.entities or ()) for document in labelled)
    relations = sum(len(document.relations or ()) for document in labelled)
    if not entities:
        raise TeacherError(
            f"The teacher labelled no entity in {len(labelled):,} answers. Check the server and the schema's types."
        )
    log.info(f"The teacher labelled {len(labelled):,} passages: {entities:,} entities, {relations:,} relations.")
    return labelled


def _amount(passages: Sequence[str]) -> str:
    return f"{len(passages):,} passages ({words_in(passages):,} words)"
