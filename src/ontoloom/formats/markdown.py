"""Markdown, as the prose that a reader sees: markup would end up inside names and evidence."""

import html
import re
from typing import TYPE_CHECKING

from ontoloom.core.document import Document

if TYPE_CHECKING:
    from markdown_it.token import Token

SUFFIXES = (".md", ".markdown")
START = re.compile(r"\s*#{1,6} \S")

_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n([\w-]+:.*?)\r?\n---[ \t]*(?:\r?\n|\Z)", re.DOTALL)
# Only HTML's own tags: in "List<String>" or "<name>", the word in brackets is text.
_TAG = re.compile(
    r"<!--.*?-->|</?(?:a|b|i|u|p|s|em|strong|span|div|img|su[bp]|code|pre|kbd|small|center|details|summary"
    r"|h[1-6r]|br|[ou]l|li|table|t[rdh]|thead|tbody|blockquote|figure|figcaption|picture|source)\b[^<>]*>",
    re.IGNORECASE | re.DOTALL,
)
# Past this depth of quotes and lists the parser drops the text, so such a file is refused.
_MAX_NESTING = 100


def to_document(source: str) -> Document:
    from markdown_it import MarkdownIt

    front_matter = _FRONT_MATTER.match(source)
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).enable("table")
    blocks: list[str] = []
    row: list[str] | None = None
    for token in parser.parse(source[front_matter.end() :] if front_matter else source):
        if token.level >= _MAX_NESTING - 1:
            raise ValueError(f"quotes or lists are nested over {_MAX_NESTING // 2} deep")
        if token.type == "tr_open":
            row = []
        elif token.type == "tr_close":
            blocks.append(" | ".join(row or ()))
            row = None
        elif text := _text(token).strip():
            (blocks if row is None else row).append(text)
    return Document("\n\n".join(blocks), meta=front_matter and {"front_matter": front_matter[1]})


def _text(token: Token) -> str:
    if token.children is not None:
        return "".join(map(_text, token.children))
    if token.type == "softbreak":
        return " "
    if token.type == "hardbreak" or (token.type == "html_inline" and token.content.startswith("<br")):
        return "\n"
    if token.type in ("html_block", "html_inline"):
        # Cells and items may touch in the source; their words must not.
        return html.unescape(_TAG.sub(" " if token.type == "html_block" else "", token.content))
    return token.content
