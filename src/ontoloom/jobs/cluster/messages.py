"""What the library logs on a worker, where no user would see it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import QueueHandler
from queue import SimpleQueue


@contextmanager
def held_back() -> Iterator[SimpleQueue[logging.LogRecord]]:
    """Messages quote the user's files, so they must not reach Ray's logs."""
    records: SimpleQueue[logging.LogRecord] = SimpleQueue()
    log, handler = logging.getLogger("ontoloom"), QueueHandler(records)
    log.setLevel(logging.INFO)
    log.propagate = False
    log.addHandler(handler)
    try:
        yield records
    finally:
        log.removeHandler(handler)


def repeat(record: logging.LogRecord) -> None:
    logging.getLogger(record.name).log(record.levelno, "%s", record.getMessage())
