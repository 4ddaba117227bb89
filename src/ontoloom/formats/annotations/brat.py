"""brat's standoff format: a `.txt` file, and its annotations in the `.ann` file of the same name."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from ontoloom.core.document import Document, Span
from ontoloom.core.errors import InputError
from ontoloom.core.files import opened, read_text
from ontoloom.formats.annotations.labels import End, Labels
from ontoloom.formats.annotations.losses import LOOSE_ENDS, Losses
from ontoloom.formats.annotations.offsets import Mark, spans_at

_SETTINGS = tuple(f"{os.sep}{name}.conf" for name in ("annotation", "visual", "tools", "kb_shortcuts"))

_ARGUMENT = r"[^\s:]+:\S+"
_FORMS = {
    "T": (r"(\S+) +(\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)", "T1⇥Person 0 3⇥Ann"),
    "R": (rf"(\S+) +({_ARGUMENT} +{_ARGUMENT})", "R1⇥Knows Arg1:T1 Arg2:T2"),
    "E": (rf"({_ARGUMENT})((?: +{_ARGUMENT})*)", "E1⇥Move:T3 Agent:T1"),
    "*": (r"(\S+)((?: +\S+){2,})", "*⇥Equiv T1 T2"),
    "N": (r"(\S+) +(\S+ +\S+)", "N1⇥Reference T1 Wikidata:Q7259⇥Ada Lovelace"),
    "A": (r"(\S+) +(\S.*)", "A1⇥Negation E1"),
    "M": (r"(\S+) +(\S.*)", "M1⇥Negation E1"),
    "#": (r"(\S+) +(\S.*)", "#1⇥AnnotatorNotes T1⇥a note"),
}
_SAME = re.compile(r"equiv|coref", re.IGNORECASE)
# brat numbers a role that an event has several times, as in Theme2; but Arg1 and Arg2 are two roles.
_REPEATED_ROLE = re.compile(r"(?<=[^\W\d])(?<!\barg)\d+$", re.IGNORECASE)
_STANCES = {"negation": "negated", "negated": "negated", "speculation": "hedged", "speculated": "hedged"}


@dataclass(frozen=True)
class _Line:
    number: int
    id: str
    type: str
    arguments: list[str]
    text: str | None


class _File:
    def __init__(self, lines: Iterable[_Line]) -> None:
        self._lines = list(lines)
        self.mentions = {line.id: line for line in self.of_kinds("T")}
        self.triggers = {line.id: line.type.partition(":")[2] for line in self.of_kinds("E")}
        self.stances = {
            line.arguments[0]: _STANCES[line.type.lower()]
            for line in self.of_kinds("AM")
            if line.type.lower() in _STANCES and " ".join(line.arguments[1:]).lower() in ("", "true", "yes")
        }

    def of_kinds(self, letters: str) -> list[_Line]:
        return [line for line in self._lines if line.id[0] in letters]

    def mention(self, name: str, line: _Line) -> str:
        """An event stands where its trigger does."""
        if (found := self.triggers.get(name, name)) not in self.mentions:
            raise ValueError(f"line {line.number}: the file has no mention or event {found}")
        return found


@dataclass
class _Groups:
    """Which mentions are one entity."""

    parents: dict[str, str] = field(default_factory=dict)

    def of(self, name: str) -> str:
        while (parent := self.parents.get(name, name)) != name:
            self.parents[name] = self.parents.get(parent, parent)
            name = parent
        return name

    def join(self, one: str, other: str) -> None:
        self.parents[self.of(one)] = self.of(other)


def is_companion(path: str) -> bool:
    """An `.ann` file without its text is none, so that reading it says what is missing."""
    if path.endswith(".ann"):
        return os.path.exists(f"{path[:-4]}.txt")  # noqa: PTH110 (a `Path` costs more than the question)
    return path.endswith(_SETTINGS)


def matches(path: Path) -> bool:
    return path.suffix == ".ann" or (path.suffix == ".txt" and path.with_suffix(".ann").is_file())


def read(path: Path, content: str) -> list[Document]:
    """`path` is either of the two files, and `content` is what it holds."""
    text_file, file = path.with_suffix(".txt"), path.with_suffix(".ann")
    if path == file and not text_file.is_file():
        raise InputError(f"{file}: brat annotations without their text. Put {text_file.name} beside the file.")
    # brat wants an empty file beside each text that is yet to be annotated.
    if path != file and _is_blank(file):
        return [Document(content)]
    text, annotations = (read_text(text_file), content) if path == file else (content, read_text(file))
    losses = Losses()
    try:
        document = _to_document(text, _lines(annotations), losses)
    except ValueError as error:
        raise InputError(f"{file}, {error}. Correct that line, or restore the text that was annotated.") from error
    losses.report(file)
    return [document]


def _is_blank(path: Path) -> bool:
    with opened(path) as file:
        return not file.read().removeprefix(codecs.BOM_UTF8).strip()


def _lines(annotations: str) -> Iterator[_Line]:
    seen = set()
    for number, line in enumerate(re.split(r"\r\n|\r|\n", annotations), 1):
        if not line.strip():
            continue
        name, _, rest = line.strip().partition("\t")
        body, _, text = rest.partition("\t")
        form, example = _FORMS.get(name[0], _FORMS["T"])
        if name[0] not in _FORMS or not (match := re.fullmatch(form, body.strip())):
            raise ValueError(f"line {number}: not of a form such as {example}")
        if name in seen and name != "*":
            raise ValueError(f"line {number}: {name} is defined twice")
        seen.add(name)
        yield _Line(number, name, match[1], match[2].split(), text or None)


def _to_document(text: str, lines: Iterable[_Line], losses: Losses) -> Document:
    file = _File(lines)
    placed = zip(file.mentions, spans_at(text, list(map(_mark, file.mentions.values())), losses), strict=True)
    spans = {name: span for name, span in placed if span}
    labels = Labels(text)
    ends = _add_mentions(labels, file, spans)
    for line, head, tail, kind in _links(file):
        head, tail = file.mention(head, line), file.mention(tail, line)
        if head in ends and tail in ends:
            stance = file.stances.get(line.id, "asserted")
            labels.link(ends[head], ends[tail], kind, stance=stance, symmetric=line.id == "*")
        else:
            losses[LOOSE_ENDS] += 1
    attributes = [
        {
            "name": line.type,
            "value": line.text or " ".join(line.arguments[1:]) or True,
            "span": spans.get(file.triggers.get(line.arguments[0], line.arguments[0])),
        }
        for line in file.of_kinds("AM#")
    ]
    return labels.document(meta={"attributes": attributes} if attributes else None)


def _add_mentions(labels: Labels, file: _File, spans: Mapping[str, Span]) -> dict[str, End]:
    """Mentions of one type are one entity if they are equivalent, have one id, or cover the same characters."""
    groups = _Groups()
    ids: dict[str, list[str]] = {}
    for line in file.of_kinds("*"):
        for name in line.arguments if _SAME.match(line.type) else ():
            groups.join(file.mention(name, line), file.mention(line.arguments[0], line))
    for line in file.of_kinds("N"):
        name, reference = file.mention(line.arguments[0], line), line.arguments[1]
        ids.setdefault(name, []).append(reference)
        groups.join(name, f"id {reference}")
    for name, span in spans.items():
        groups.join(name, f"span {span} of {file.mentions[name].type}")
    return {
        name: labels.mention(file.mentions[name].type, span, groups.of(name), ids.get(name, ()))
        for name, span in spans.items()
    }


def _links(file: _File) -> Iterator[tuple[_Line, str, str, str]]:
    """Each with its line, head, tail and type. An event's arguments are relations from its trigger."""
    for line in file.of_kinds("R"):
        head, tail = sorted(line.arguments, key=lambda argument: argument.lower().startswith("arg2:"))
        yield line, head.partition(":")[2], tail.partition(":")[2], line.type
    for line in file.of_kinds("E"):
        for argument in line.arguments:
            role, _, name = argument.partition(":")
            yield line, line.id, name, _REPEATED_ROLE.sub("", role)
    for line in file.of_kinds("*"):
        for one, other in () if _SAME.match(line.type) else combinations(line.arguments, 2):
            yield line, one, other, line.type


def _mark(line: _Line) -> Mark:
    offsets = [int(offset) for argument in line.arguments for offset in argument.split(";")]
    return Mark(f"line {line.number}", list(zip(offsets[::2], offsets[1::2], strict=True)), line.text)
