"""The arguments that all benchmarks take."""

import argparse
from collections.abc import Callable, Collection, Mapping
from pathlib import Path


def parser_for(description: str | None, names: Collection[str] = ()) -> argparse.ArgumentParser:
    """The folder of corpora, and which of `names` to run."""

    def known(name: str) -> str:
        if name not in names:
            raise argparse.ArgumentTypeError(f"{name} is not one of {', '.join(names)}")
        return name

    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    if names:
        parser.add_argument("names", nargs="*", type=known, default=list(names), help="default: all")
    return parser


def run_named(parser: argparse.ArgumentParser, benchmarks: Mapping[str, Callable[[argparse.Namespace], None]]) -> None:
    """For benchmarks that keep files in a work folder."""
    parser.add_argument("--work", type=Path, required=True)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    for name in options.names:
        benchmarks[name](options)
