"""Puts the explorer's scripts, its styles and some data into one page that loads nothing else."""

import base64
import hashlib
import re
from typing import Literal

import msgspec

from ontoloom.report.templates import STATIC, filled

Entry = Literal["report", "served", "notebook"]

_FOLDER = STATIC / "explorer"
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+)\.js";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def front_end(entry: Entry, title: str, data: object) -> str:
    """`entry` names the script that starts the page. Only the served page may open a connection."""
    script = "\n".join(_modules(entry, {}).values())
    sheets = ["text", *["page"] * (entry != "notebook"), *["review"] * (entry == "served")]
    style = "\n".join((_FOLDER / f"{name}.css").read_text(encoding="utf-8") for name in sheets)
    policy = f"default-src 'none'; script-src {hash_source(script)}; style-src {hash_source(style)}; img-src data:; "
    policy += "base-uri 'none'; form-action 'none'" + "; connect-src 'self'" * (entry == "served")
    # Without "<", nothing in the data can end its element or open a comment.
    content = msgspec.json.encode(data).replace(b"<", rb"\u003c").decode()
    return filled("explorer/page.html", title=title, policy=policy, style=style, script=script, data=content)


def _modules(name: str, done: dict[str, str]) -> dict[str, str]:
    """A module after all that it imports. They end up in one scope, so top-level names must differ between them."""
    if name not in done:
        source = (_FOLDER / f"{name}.js").read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            _modules(imported, done)
        done[name] = _EXPORT.sub("", _IMPORT.sub("", source))
    return done


def hash_source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
