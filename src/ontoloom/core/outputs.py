"""What a job may write over, and how a file is replaced whole or not at all."""

import glob
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from ontoloom.core.errors import UsageError


def check_output(target: Path, inputs: Iterable[object], is_own: Callable[[Path], bool] | None = None) -> None:
    """Refuse to replace an input, or a file that `is_own` does not know for an earlier output of this kind.

    Of `inputs`, only paths count. Without `is_own`, any file is replaced but for one in an input folder.
    """
    if target.is_dir():
        raise UsageError(f"{target} is a folder. Name a file.")
    if not target.is_file():
        return
    paths = [Path(path) for path in inputs if isinstance(path, str | os.PathLike) and Path(path).exists()]
    folders = () if is_own else target.resolve().parents
    if any(path.samefile(target) or path.resolve() in folders for path in paths):
        raise UsageError(f"{target} is also an input, and would be overwritten. Name another file.")
    if is_own and target.stat().st_size and not is_own(target):
        raise UsageError(f"{target} exists, and is no earlier output of this kind. Name another file, or delete it.")


def first_free(name: Callable[[str], Path], is_free: Callable[[Path], bool]) -> Path:
    """`name` is given "", then "2", "3" and so on."""
    return next(filter(is_free, (name(str(number) if number > 1 else "") for number in count(1))))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to; it takes the place of `path` only if the block succeeds."""
    if path.exists() and not path.is_file():
        # A device or pipe, such as /dev/stdout, must be written to, never replaced.
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        yield draft
        # Otherwise a power cut could leave the new name on an empty file.
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def drafts_of(path: Path) -> list[Path]:
    """What any process has begun to write in its place, with the files that SQLite keeps beside that."""
    real = path.resolve()
    return list(real.parent.glob(f".{glob.escape(real.name)}.[0-9]*.draft*"))
