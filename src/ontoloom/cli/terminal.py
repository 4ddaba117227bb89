"""Messages, progress, results and the exit status, the same for every command."""

import logging
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec
import typer
from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    ProgressColumn,
    SpinnerColumn,
    TaskProgressColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from ontoloom.core.document import Document
from ontoloom.core.errors import NothingRead, OntoloomError, UsageError
from ontoloom.core.outputs import check_output, replacing

_LONGEST_LINE = 2**26
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """A name in a user's file must not be able to break a line or steer the terminal."""
    return _CONTROL.sub(lambda control: repr(control[0])[1:-1], text)


class Terminal(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        self.status = 0

    def say(self, message: str) -> None:
        self.console.print(printable(message))

    def emit(self, record: logging.LogRecord) -> None:
        self.say(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())

    def on_error(self, error: Exception | str) -> None:
        self.status = 2 if isinstance(error, UsageError) else 1
        self.say(f"Error: {error}")

    def _progress(self, *columns: ProgressColumn | str) -> Progress:
        hidden = not self.console.is_terminal
        return Progress(*columns, console=self.console, transient=True, redirect_stdout=False, disable=hidden)

    def watch(self, documents: Iterable[Document]) -> Iterator[Document]:
        with self._progress(SpinnerColumn(), "{task.completed:,} documents", TimeElapsedColumn()) as progress:
            task = progress.add_task("", total=None)
            for document in documents:
                progress.advance(task)
                if document.foreign_passages():
                    self.status = 1
                yield document

    @contextmanager
    def training_bar(self) -> Iterator[Callable[[int, int], None]]:
        """It shows only while a network trains, which a job may do several times or never."""
        progress = self._progress("Training", BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), "left")
        task = progress.add_task("", total=None)

        def on_step(done: int, total: int) -> None:
            if not progress.live.is_started:
                progress.reset(task, completed=done)
                progress.start()
            progress.update(task, completed=done, total=total)
            if done == total:
                progress.live.stop()

        try:
            yield on_step
        finally:
            progress.live.stop()


@contextmanager
def running() -> Iterator[Terminal]:
    """Shows the library's messages, and ends the command with one line for any failure of the input's making."""
    terminal, log = Terminal(), logging.getLogger("ontoloom")
    log.addHandler(terminal)
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        yield terminal
    except NothingRead:
        terminal.status = 1
    except OntoloomError as error:
        terminal.on_error(error)
    except BrokenPipeError:
        # The reader has gone, as `head` does; Typer ends quietly on this.
        raise
    except OSError as error:
        terminal.on_error(
            f"{error.filename or 'The output'}: {error.strerror}. Check the path, its rights and the disk."
        )
    finally:
        log.removeHandler(terminal)
        log.propagate = True
    raise typer.Exit(terminal.status)


def write_lines(documents: Iterable[Document], output: Path | None, inputs: Sequence[Path]) -> None:
    # By way of text, a book's line would be in memory five times over.
    lines = (part for document in documents for part in (msgspec.json.encode(document), b"\n"))
    if output is None:
        sys.stdout.buffer.writelines(lines)
        sys.stdout.buffer.flush()
        return
    check_output(output, inputs, _is_written_lines)
    with replacing(output) as draft, draft.open("wb") as file:
        file.writelines(lines)


def _is_written_lines(path: Path) -> bool:
    """Ontoloom's own lines open with the text, with no space; and those from a file name it as their `source`."""
    with path.open("rb") as file:
        line = file.readline(_LONGEST_LINE)
    return line.startswith(b'{"text":"') and (b',"source":"' in line or b',"id":' not in line)
