"""Writes a page from its template, over nothing but an earlier page."""

from pathlib import Path
from typing import Any

import jinja2

from ontoloom.core.errors import UsageError
from ontoloom.core.outputs import replacing

STATIC = Path(__file__).parent / "static"


def check_replaceable(path: Path, remedy: str) -> None:
    if path.is_file():
        with path.open("rb") as file:
            if b'<meta name="generator" content="Ontoloom">' in file.read(500):
                return
    if path.exists():
        raise UsageError(f"{path} is not a report, and would be overwritten. {remedy}.")


def filled(template: str, **values: Any) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(STATIC),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    return templates.get_template(template).render(values)


def save_page(page: str, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_bytes(page.encode(errors="replace"))


def write_page(template: str, path: Path, **values: Any) -> None:
    save_page(filled(template, **values), path)
