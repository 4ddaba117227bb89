"""Puts passages to a teacher a few at a time, keeps count, and gives up when that is futile."""

import logging
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice

from ontoloom.core.document import Document
from ontoloom.core.schema import Schema
from ontoloom.training.remote.answers import Unusable, labels_in
from ontoloom.training.remote.cache import Cache
from ontoloom.training.remote.chat import Chat
from ontoloom.training.remote.connection import TeacherError, Unanswered
from ontoloom.training.remote.prompt import question

log = logging.getLogger(__name__)

AT_ONCE = 4
_TRIAL = 12
_LEAST_USABLE = 0.1
_FAILURES_IN_A_ROW = 8
_PROGRESS_SECONDS = 20
_REASONS_SHOWN = 5


@dataclass(frozen=True)
class _Outcome:
    document: Document
    dropped: Counter[str]
    failure: Unanswered | None = None


def ask(chat: Chat, passages: Sequence[str], schema: Schema, cache: Cache) -> list[Document]:
    """A document for each passage that was answered, without labels where the answer is unusable."""
    documents: list[Document] = []
    dropped: Counter[str] = Counter()
    waiting, done, in_a_row, shown = iter(passages), 0, 0, time.monotonic()
    running: set[Future[_Outcome]] = set()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        try:
            while done < len(passages):
                for passage in islice(waiting, AT_ONCE - len(running)):
                    running.add(pool.submit(_ask_one, chat, passage, schema, cache))
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                for outcome in (future.result() for future in finished):
                    done += 1
                    dropped += outcome.dropped
                    in_a_row = in_a_row + 1 if outcome.failure else 0
                    if not outcome.failure:
                        documents.append(outcome.document)
                    elif in_a_row == _FAILURES_IN_A_ROW:
                        raise outcome.failure
                    else:
                        log.warning(f"A passage is left unlabelled: {outcome.failure}")
                    if len(documents) >= _TRIAL:
                        check_usable(documents, cache)
                if time.monotonic() - shown >= _PROGRESS_SECONDS:
                    log.info(f"Asked the teacher about {done:,} of {len(passages):,} passages.")
                    shown = time.monotonic()
        finally:
            chat.connection.stopped.set()
            if not all(future.done() for future in running):
                log.info("Stopping once the requests under way are answered and saved.")
    if dropped:
        log.info(f"Dropped {dropped.total():,} of the teacher's labels: {listed(dropped)}.")
    if unanswered := done - len(documents):
        log.warning(f"{unanswered:,} passages got no answer. The next run asks about them again.")
    return documents


def _ask_one(chat: Chat, passage: str, schema: Schema, cache: Cache) -> _Outcome:
    dropped: Counter[str] = Counter()
    try:
        document = labels_in(chat.answer(question(passage, schema)), passage, schema, dropped)
    except Unusable as reason:
        return _Outcome(cache.add(Document(passage), str(reason)), dropped)
    except Unanswered as failure:
        return _Outcome(Document(passage), dropped, failure)
    return _Outcome(cache.add(document), dropped)


def unusable_in(documents: Sequence[Document]) -> Counter[str]:
    return Counter(str((d.meta or {}).get("unusable", "no labels")) for d in documents if d.entities is None)


def check_usable(documents: Sequence[Document], cache: Cache) -> None:
    unusable = unusable_in(documents)
    if unusable.total() > (1 - _LEAST_USABLE) * len(documents):
        raise TeacherError(
            f"{unusable.total():,} of the teacher's {len(documents):,} answers are unusable: {listed(unusable)}. "
            f"Name a stronger teacher_model, or mend the server and delete their lines from {cache.path}."
        )


def listed(reasons: Counter[str]) -> str:
    named = "; ".join(f"{reason} ({count:,})" for reason, count in reasons.most_common(_REASONS_SHOWN))
    return named + "; …" * (len(reasons) > _REASONS_SHOWN)
