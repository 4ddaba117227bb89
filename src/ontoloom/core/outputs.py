"""What a job may write over."""

import os
from collections.abc import Callable, Iterable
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
