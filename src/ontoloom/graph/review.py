"""A user's decisions on a graph. Each is saved at once, holds in all that reads the graph, and can be undone."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from ontoloom.core.document import Span
from ontoloom.core.errors import UsageError
from ontoloom.core.excerpts import is_within
from ontoloom.graph import lookups, queue
from ontoloom.graph.database import LISTED, as_json, explaining, listed, number_of
from ontoloom.graph.decisions import Move, marks_of
from ontoloom.graph.marks import Finished, Mark, Marked, Mention, MentionMark, RelationMark
from ontoloom.graph.records import Decision, Estimate, Fact, Node, Sentence
from ontoloom.graph.stances import STANCES
from ontoloom.graph.writing import Writer, transaction

Verdict = Literal["accept", "reject", "reverse", "retype"]

MAX_TYPE_CHARACTERS = 200
_Z = 1.96


class Review:
    """It takes no writer's lock, so it works while a build runs. A document is given by its uid."""

    def __init__(self, database: sqlite3.Connection, path: Path | None) -> None:
        self._database, self._path = database, path

    def decide(
        self,
        head: Node | str,
        relation: str,
        tail: Node | str,
        verdict: Verdict,
        *,
        to: str = "",
        sampled: bool = False,
    ) -> Decision:
        """`accept` confirms the fact's surest statement, and the other verdicts deny or correct all of them.

        A plain fact's negated and hedged statements stay as they are. Accepting a fact that has no others asserts it.
        `to` is the relation that `retype` gives. `sampled` tells that the fact came from `facts(sample=True)`.
        """
        if verdict not in ("accept", "reject", "reverse", "retype"):
            raise UsageError(f"There is no verdict {verdict!r}. Use accept, reject, reverse or retype.")
        with self._deciding() as writer:
            one, other = (lookups.find(self._database, end) for end in (head, tail))
            rows = self._database.execute(_STATED, (int(one.uid, 16), relation, int(other.uid, 16))).fetchall()
            if not rows:
                raise UsageError(f"The graph has no fact {one.name!r} {relation} {other.name!r}, or no longer has it.")
            if (stance := rows[0][0]) and verdict in ("reverse", "retype"):
                # The correction would be confirmed, and so taught as true.
                raise UsageError(
                    f"This fact is only {STANCES[stance]}, so it cannot be corrected. Accept or reject it."
                )
            rows = [row[1:] for row in rows if stance or not row[0]]
            kind = _type_name(to) if verdict == "retype" else relation
            symmetric, marks = self._is_symmetric(kind, relation), defaultdict[int, list[Mark]](list)
            for digest, *ends in rows[:1] if verdict == "accept" else rows:
                first, second = _mention(*ends[:4]), _mention(*ends[4:])
                if verdict != "accept":
                    marks[digest].append(RelationMark(first, relation, second, False))
                if verdict != "reject":
                    first, second = (second, first) if verdict == "reverse" else (first, second)
                    marks[digest].append(RelationMark(first, kind, second, True, symmetric))
            summary = f"{verdict}: {one.name} – {relation} – {other.name}" + f", to {kind}" * (verdict == "retype")
            return self._save(writer, summary, marks, sample=verdict == "accept" if sampled else None)

    def mark_mention(self, document: str, span: Span, type: str, *, right: bool = True) -> Decision:
        """Add, confirm or retype a mention, with a new type if need be; or deny one."""
        with self._deciding() as writer:
            digest, text, _ = self._marked(document, span)
            mark = MentionMark(Mention(_type_name(type), (span[0], span[1])), right)
            return self._save(
                writer, f"{'mark' if right else 'unmark'}: {text[slice(*span)]} ({type})", {digest: [mark]}
            )

    def mark_relation(
        self, document: str, head: Span, relation: str, tail: Span, *, right: bool = True, symmetric: bool | None = None
    ) -> Decision:
        """Add, confirm or deny a relation between two mentions. It is symmetric if the graph has it so."""
        with self._deciding() as writer:
            digest, text, marked = self._marked(document, head, tail)
            by_span, kind = {mention.span: mention for mention in marked.mentions}, _type_name(relation)
            first, second = (by_span.get((span[0], span[1])) for span in (head, tail))
            if not (first and second) or first == second:
                raise UsageError("A relation joins two different mentions. Mark both of them first.")
            mark = RelationMark(
                first, kind, second, right, self._is_symmetric(kind) if symmetric is None else symmetric
            )
            summary = f"{'mark' if right else 'unmark'}: {text[slice(*head)]} – {kind} – {text[slice(*tail)]}"
            return self._save(writer, summary, {digest: [mark]})

    def finish(self, document: str, span: Span) -> Decision:
        """Say that the labels now within a span are right, and that none is missing."""
        with self._deciding() as writer:
            digest, text, marked = self._marked(document, span)
            marks: list[Mark] = [MentionMark(own, True) for own in marked.mentions if is_within(own.span, span)]
            marks += [
                RelationMark(*link, True, relation.symmetric)
                for link, relation in marked.links.items()
                if relation.stance == "asserted" and is_within(link[0].span, span) and is_within(link[2].span, span)
            ]
            summary = f"finish: {text[slice(*span)][:80]}"
            return self._save(writer, summary, {digest: [*marks, Finished((span[0], span[1]))]})

    def merge(self, entity: Node | str, into: Node | str) -> Decision:
        """The first entity becomes part of the second, which keeps its uid."""
        with self._deciding() as writer:
            one, other = (lookups.find(self._database, own) for own in (entity, into))
            if one == other or one.type != other.type:
                raise UsageError(f"{one.name!r} and {other.name!r} are not two entities of one type, so cannot merge.")
            number, to = int(one.uid, 16), int(other.uid, 16)
            # An abbreviation that stands alone in its text moves there only.
            moves = {
                Move(key, to, digest=digest if key ^ digest == number else None, merges=True)
                for key, _, _, digest in self._database.execute(_SIGHTED, (number,))
            }
            return self._save(writer, f"merge: {one.name} into {other.name}", moves=moves)

    def split(self, entity: Node | str, *, name: str | None = None, document: str | None = None) -> Decision:
        """Make an entity of its own of what has one of the entity's names, or of what one document has of it."""
        with self._deciding() as writer:
            node, only = lookups.find(self._database, entity), None
            if document is not None:
                only = lookups.document(self._database, document)[0]
            rows = self._database.execute(_SIGHTED, (int(node.uid, 16),)).fetchall()
            keys = [key for key, own, _, digest in rows if name in (None, own) and only in (None, digest)]
            if not 0 < len(keys) < len(rows):
                raise UsageError(f"That is all of {node.name!r}, or none of it. Give one of its names or documents.")
            to = number_of("split", node.uid, name or "", only or 0)
            summary = f"split: {name or 'one document'} from {node.name}"
            return self._save(writer, summary, moves={Move(key, to, name, only) for key in keys})

    def undo(self, number: int | None = None) -> Decision:
        """Take back a decision, by default the last one."""
        with self._deciding() as writer:
            query = "SELECT decision, summary FROM decisions WHERE coalesce(decision = ?, 1) ORDER BY 1 DESC LIMIT 1"
            if not (row := self._database.execute(query, (number,)).fetchone()):
                raise UsageError("There is no such decision to undo.")
            touched = self._touched(row[0])
            for table in ("marks", "decisions"):
                self._database.execute(f"DELETE FROM {table} WHERE decision = ?", row[:1])
            writer.relabel(touched)
            return Decision(*row)

    def decisions(self, limit: int | None = 20) -> list[Decision]:
        """The last first."""
        query = "SELECT decision, summary FROM decisions ORDER BY decision DESC LIMIT coalesce(?, -1)"
        return [Decision(*row) for row in self._database.execute(query, (limit,))]

    def facts(self, limit: int = 20, *, sample: bool = False) -> list[Fact]:
        """The undecided facts that are most in doubt; or, to measure precision by, a random `sample` of them."""
        return (queue.random_facts if sample else queue.doubtful_facts)(self._database, limit)

    def sentences(self, limit: int = 20) -> list[Sentence]:
        """The unfinished sentences that would teach a model most."""
        return queue.telling_sentences(self._database, limit)

    def finished(self, document: str) -> list[Span]:
        """The spans of a document that `finish` was called for."""
        return self._marked(document)[2].finished

    def precision(self) -> Estimate | None:
        """The share of right facts among those that no one has decided on, with Wilson's 95% interval."""
        count, right = self._database.execute("SELECT count(sample), total(sample) FROM decisions").fetchone()
        if not count:
            return None
        middle, half = right + _Z**2 / 2, _Z * (right * (count - right) / count + _Z**2 / 4) ** 0.5
        low, high = ((middle + sign * half) / (count + _Z**2) for sign in (-1, 1))
        return Estimate(right / count, max(low, 0), min(high, 1), count)

    @contextmanager
    def _deciding(self) -> Iterator[Writer]:
        with explaining(self._path):
            # A document can be read again after a power cut, but a decision cannot.
            self._database.execute("PRAGMA synchronous = FULL")
            with transaction(self._database) as writer:
                yield writer

    def _marked(self, uid: str, *spans: Span) -> tuple[int, str, Marked]:
        digest, document = lookups.document(self._database, uid)
        for start, end in spans:
            if not 0 <= start < end <= len(document.text) or document.text[start:end].isspace():
                raise UsageError(f"[{start}, {end}] holds no words of the text's {len(document.text)} characters.")
        return digest, document.text, Marked(document, marks_of(self._database, [digest])[digest])

    def _is_symmetric(self, *relations: str) -> bool:
        """Of the first that the graph has. The order of a symmetric fact's ends gives a new relation no direction."""
        answers = (self._database.execute(_SYMMETRIC, (relation,)).fetchone()[0] for relation in relations)
        return bool(next((answer for answer in answers if answer is not None), False))

    def _save(
        self,
        writer: Writer,
        summary: str,
        marks: Mapping[int, Sequence[Mark]] | None = None,
        moves: Iterable[Move] = (),
        sample: bool | None = None,
    ) -> Decision:
        row = summary, sample, as_json(sorted(moves, key=repr))
        (number,) = self._database.execute(
            "INSERT INTO decisions VALUES (NULL, ?, ?, ?) RETURNING decision", row
        ).fetchone()
        rows = ((digest, number, as_json(own)) for digest, own in (marks or {}).items())
        self._database.executemany("INSERT INTO marks VALUES (?, ?, ?)", rows)
        writer.relabel(self._touched(number))
        return Decision(number, summary)

    def _touched(self, decision: int) -> set[int]:
        """The documents whose rows depend on a decision."""
        keys = {key for (key,) in self._database.execute(_MOVED_KEYS, (decision,))}
        # Later decisions may have moved those sightings on.
        while not keys >= (further := {key for (key,) in self._database.execute(_MOVED_ON, listed(keys))}):
            keys |= further
        return {number for (number,) in self._database.execute(_TOUCHED, (decision, *listed(keys)))}


def _mention(kind: str, name: str, start: int | None, end: int) -> Mention:
    return Mention(kind, None, name) if start is None else Mention(kind, (start, end))


def _type_name(text: str) -> str:
    if not 0 < len(name := " ".join(text.split())) <= MAX_TYPE_CHARACTERS:
        raise UsageError(f"A type or relation needs a name, of at most {MAX_TYPE_CHARACTERS} characters.")
    return name


_STATED = """
SELECT stance, digest, h.type, h.name, head_start, head_end, t.type, t.name, tail_start, tail_end
FROM statements AS s CROSS JOIN documents USING (document)
CROSS JOIN sightings AS h ON h.document = s.document AND h.position = head_sighting
CROSS JOIN sightings AS t ON t.document = s.document AND t.position = tail_sighting
WHERE head = ? AND relation = ? AND tail = ? ORDER BY stance, score DESC, s.document, s.position
"""

_SIGHTED = "SELECT key, name, document, digest FROM sightings CROSS JOIN documents USING (document) WHERE entity = ?"

# By way of the few entity types, the index of facts by type finds a relation without a scan.
_SYMMETRIC = """
WITH RECURSIVE types (type) AS (
    SELECT min(head_type) FROM facts
    UNION ALL SELECT (SELECT min(head_type) FROM facts WHERE head_type > type) FROM types WHERE type IS NOT NULL
)
SELECT max((SELECT symmetric FROM facts WHERE head_type = type AND relation = ?)) FROM types
"""

_MOVED_KEYS = "SELECT json_extract(value, '$.key') FROM decisions, json_each(moves) WHERE decision = ?"
_MOVED_ON = f"""
SELECT json_extract(move.value, '$.to') FROM decisions, json_each(moves) AS move
WHERE moves != '[]' AND json_extract(move.value, '$.key') IN {LISTED}
"""
_TOUCHED = f"""
SELECT document FROM marks CROSS JOIN documents USING (digest) WHERE decision = ?
UNION SELECT document FROM sightings WHERE key IN {LISTED}
"""
