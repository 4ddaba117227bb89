"""PubTator: a title, an abstract, then a tab-separated line per mention and per relation."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError
from ontoloom.core.names import name_key
from ontoloom.formats.annotations.concepts import Concepts

START = re.compile(r"(?:\A|[\r\n])[^\s|]+\|t\|[^\r\n]*\s+[^\s|]+\|a\|")

_PASSAGE = re.compile(r"([^\s|]+)\|([ta])\|(.*)", re.DOTALL)


class _LineError(ValueError):
    def __init__(self, number: int, problem: str) -> None:
        super().__init__(f"line {number}: {problem}")


def read(path: Path, text: str) -> Iterator[Document | InputError]:
    articles = list(_articles(text))
    # One article without labels has none; a file without any was never labelled.
    annotations = [line.split("\t") for lines in articles for _, line in lines if not _PASSAGE.match(line)]
    has_mentions = any(map(_is_mention, annotations))
    has_relations = any(len(fields) > 3 and not _is_mention(fields) for fields in annotations)
    for lines in articles:
        try:
            yield _to_document(lines, has_mentions, has_relations)
        except _LineError as error:
            yield InputError(f"{path}, {error}. Correct that line, or delete it.")


def _articles(text: str) -> Iterator[list[tuple[int, str]]]:
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        passage = _PASSAGE.match(line)
        if passage and passage[2] == "t" and lines:
            yield lines
            lines = []
        if line.strip():
            lines.append((number, line))
    yield lines


def _is_mention(fields: list[str]) -> bool:
    return len(fields) >= 5 and fields[1].isdecimal() and fields[2].isdecimal()


def _to_document(lines: list[tuple[int, str]], has_mentions: bool, has_relations: bool) -> Document:
    passages = [passage for _, line in lines if (passage := _PASSAGE.match(line))]
    if not passages:
        raise _LineError(lines[0][0], "text before the first title line (ID|t|title)")
    article, text = passages[0][1], " ".join(passage[3] for passage in passages)
    mentions, links = [], []
    for number, line in lines:
        if _PASSAGE.match(line):
            continue
        fields = [field.strip() for field in line.split("\t")]
        if fields[0] != article or len(fields) < 4:
            raise _LineError(number, f"not a tab-separated mention or relation of article {article}")
        if _is_mention(fields):
            mentions.append((number, fields))
        else:
            links.append((number, fields[1], fields[2], fields[3]))

    concepts = Concepts(text, {concept for link in links for concept in link[2:]})
    for number, fields in mentions:
        start, end, name, kind = int(fields[1]), int(fields[2]), fields[3], fields[4]
        # Some exports blank the quotation marks in a mention's name.
        if not start < end <= len(text) or name_key(text[start:end]) != name_key(name):
            raise _LineError(number, f"characters {start} to {end} are {text[start:end][:60]!r}, not {name!r}")
        concepts.mention(kind, (start, end), fields[5] if len(fields) > 5 else "")
    for number, kind, head, tail in links:
        for concept in (head, tail):
            if concept not in concepts.by_id:
                raise _LineError(number, f"no mention in article {article} has the id {concept!r}")
        concepts.link(concepts.by_id[head], concepts.by_id[tail], kind)
    document = concepts.labels.document(article)
    return replace(
        document,
        entities=document.entities if has_mentions else None,
        relations=document.relations if has_relations else None,
    )
