"""What a user has said about one text, and the labels that come of it. It is tied to offsets, not to a model."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ontoloom.core.document import Complete, Document, Entity, Negatives, Record, Relation, Span
from ontoloom.core.excerpts import is_within, overlap
from ontoloom.core.names import name_key
from ontoloom.core.sentences import sentences_around

_BLOCK_CHARACTERS = 128


class Mention(Record, frozen=True):
    """An entity that has no offsets goes by its name."""

    type: str
    span: Span | None
    name: str = ""


class MentionMark(Record, frozen=True, tag_field="mark", tag="mention"):
    mention: Mention
    right: bool


class RelationMark(Record, frozen=True, tag_field="mark", tag="relation"):
    head: Mention
    type: str
    tail: Mention
    right: bool
    symmetric: bool = False


class Finished(Record, frozen=True, tag_field="mark", tag="finished"):
    """Within the span, whatever is asserted but not marked as right is wrong."""

    span: Span


Mark = MentionMark | RelationMark | Finished
_Link = tuple[Mention, str, Mention]


def mention_of(entity: Entity, index: int | None) -> Mention:
    return (
        Mention(entity.type, entity.mentions[index or 0])
        if entity.mentions
        else Mention(entity.type, None, entity.name)
    )


class Marked:
    """A labelled document with marks applied, the later over the earlier."""

    def __init__(self, document: Document, marks: Iterable[Mark]) -> None:
        self._document, self._entities = document, list(document.entities or ())
        self._owners: dict[Mention, int] = {}
        self.links: dict[_Link, Relation] = {}
        # A book has tens of thousands of labels, too many to go through for each mark. What is dropped stays in these.
        self._filed, self._links_of = defaultdict[object, list[Mention]](list), defaultdict[Mention, list[_Link]](list)
        for number, entity in enumerate(self._entities):
            for index in range(len(entity.mentions) or 1):
                self._add(mention_of(entity, index), number)
        for relation in document.relations or ():
            head = mention_of(self._entities[relation.head], relation.head_mention)
            link = head, relation.type, mention_of(self._entities[relation.tail], relation.tail_mention)
            if relation.stance == "asserted" or link not in self.links:
                self._link(link, relation)
        self._right, self._wrong = set[Mention](), set[Mention]()
        self._denied: set[_Link] = set()
        self.finished: list[Span] = []
        for mark in marks:
            self._apply(mark)
        for span in self.finished:
            inside = [own for own in self._touching(Mention("", span)) if is_within(own.span, span)]
            for link in self._links_at(inside):
                own = self.links[link]
                if link[0] in inside and link[2] in inside and own.stance == "asserted" and not own.accepted:
                    del self.links[link]
            for mention in set(inside) - self._right:
                self._drop(mention)

    @property
    def mentions(self) -> Iterable[Mention]:
        return self._owners

    def _apply(self, mark: Mark) -> None:
        match mark:
            case Finished(span):
                self.finished.append(span)
            case MentionMark(mention, True):
                self._confirm(mention)
            case MentionMark(mention, False):
                self._drop(mention)
                self._wrong.add(mention)
            case RelationMark(head, kind, tail, True, symmetric):
                self._confirm(head)
                self._confirm(tail)
                self._denied.discard((head, kind, tail))
                # The model's own statement of it, from other mentions, would only repeat it.
                alike = [self.links.pop(link) for link in self._alike(mark) if not self.links[link].accepted]
                known = alike[0] if alike else self.links.get((head, kind, tail), Relation(0, 0, kind))
                evidence = sentences_around(self._document.text, (head.span, tail.span)) or known.evidence
                own = replace(
                    known, score=1.0, accepted=True, symmetric=symmetric, stance="asserted", evidence=evidence
                )
                self._link((head, kind, tail), own)
            case RelationMark(head, kind, tail):
                for link in self._alike(mark):
                    del self.links[link]
                self._denied.add((head, kind, tail))

    def _alike(self, mark: RelationMark) -> list[_Link]:
        """The links that say the same. Another model may draw a name's bounds otherwise, or take another mention."""
        heads, tails = ({self._owners[own] for own in self._touching(end)} for end in (mark.head, mark.tail))
        return [
            link
            for link in self._links_at(self._under(("owner", owner) for owner in sorted(heads)))
            for one, other in [(self._owners[link[0]], self._owners[link[2]])]
            if link[1] == mark.type
            # Where the text denies or hedges it in other words, it does not say the same.
            and (self.links[link].stance == "asserted" or _is_at(link, mark))
            and ((one in heads and other in tails) or (self.links[link].symmetric and other in heads and one in tails))
        ]

    def _confirm(self, mention: Mention) -> None:
        """It takes the place of the model's mentions that it overlaps, and of its own span under another type."""
        if mention not in self._owners:
            rivals = [own for own in self._touching(mention) if own not in self._right or own.span == mention.span]
            # With other bounds it is still the thing that the text names elsewhere.
            keys = [("owner", self._owners[own]) for own in rivals if own.type == mention.type]
            kin = [own for own in self._under(keys) if own not in rivals] or self._under([self._plain(mention)])
            if not kin:
                self._entities.append(Entity(mention.type, self._name(mention)))
            self._add(mention, self._owners[kin[0]] if kin else len(self._entities) - 1)
            for link in self._links_at(rivals):
                head, tail = (mention if end in rivals else end for end in link[::2])
                self._link((head, link[1], tail), self.links.pop(link))
            for rival in rivals:
                self._drop(rival)
        self._right.add(mention)
        self._wrong.discard(mention)

    def _add(self, mention: Mention, owner: int) -> None:
        self._owners[mention] = owner
        for key in ("owner", owner), self._plain(mention), *_blocks(mention):
            self._filed[key].append(mention)

    def _link(self, link: _Link, relation: Relation) -> None:
        self.links[link] = relation
        for end in link[::2]:
            self._links_of[end].append(link)

    def _drop(self, mention: Mention) -> None:
        for link in self._links_at([mention]):
            del self.links[link]
        self._owners.pop(mention, None)
        self._right.discard(mention)

    def _under(self, keys: Iterable[object]) -> list[Mention]:
        return list(dict.fromkeys(own for key in keys for own in self._filed[key] if own in self._owners))

    def _touching(self, mention: Mention) -> list[Mention]:
        near = self._under(_blocks(mention) or [self._plain(mention)])
        return [own for own in near if own == mention or overlap(own.span, mention.span)]

    def _links_at(self, mentions: Iterable[Mention]) -> list[_Link]:
        return list(dict.fromkeys(link for own in mentions for link in self._links_of[own] if link in self.links))

    def _plain(self, mention: Mention) -> tuple[str, str]:
        return mention.type, name_key(self._name(mention))

    def _name(self, mention: Mention) -> str:
        return " ".join(self._document.text[slice(*mention.span)].split()) if mention.span else mention.name

    def document(self) -> Document:
        """With all labels: the model's that still stand, and the user's."""
        return self._assembled(list(self._owners), self.links)

    def decided(self) -> Document:
        """With just the relations that the user has confirmed or denied, and the entities that they have touched."""
        links = {link: relation for link, relation in self.links.items() if relation.accepted}
        # A denied relation needs its two ends to point at.
        named = {self._owners.get(own) for own in (*self._right, *(end for link in self._denied for end in link[::2]))}
        mentions = [own for own, owner in self._owners.items() if owner in named]
        return replace(self._assembled(mentions, links), complete=Complete())

    def _assembled(self, mentions: Sequence[Mention], links: dict[_Link, Relation]) -> Document:
        members: dict[int, list[Mention]] = {}
        for mention in sorted(mentions, key=lambda own: (self._owners[own], own.span or (0, 0))):
            members.setdefault(self._owners[mention], []).append(mention)
        places = {own: (number, at) for number, group in enumerate(members.values()) for at, own in enumerate(group)}

        def placed(link: _Link, relation: Relation) -> Relation:
            (head, first), (tail, second) = ((places[end][0], end.span and places[end][1]) for end in link[::2])
            return replace(relation, head=head, tail=tail, head_mention=first, tail_mention=second)

        wrong = (Entity(own.type, self._name(own), (own.span,)) for own in sorted(self._wrong, key=repr) if own.span)
        denied = (link for link in sorted(self._denied, key=repr) if link[0] in places and link[2] in places)
        negatives = Negatives(tuple(wrong), tuple(placed(link, Relation(0, 0, link[1])) for link in denied))
        return replace(
            self._document,
            entities=[self._entity(self._entities[owner], own) for owner, own in members.items()],
            relations=[placed(link, relation) for link, relation in links.items() if link[0] != link[2]],
            negatives=negatives if negatives != Negatives() else None,
            pairs=(),
        )

    def _entity(self, entity: Entity, mentions: Sequence[Mention]) -> Entity:
        spans = tuple(own.span for own in mentions if own.span)
        before, now = {self._name(Mention("", span)) for span in entity.mentions}, [*map(self._name, mentions)]
        # A name that was rejected must not live on in what is left of its entity.
        is_outdated = entity.name in before and (entity.name not in now or not before.issuperset(now))
        name = max(now, key=len) if is_outdated else entity.name
        score = 1.0 if self._right.intersection(mentions) else entity.score
        return replace(entity, name=name, mentions=spans, score=score)


def _is_at(link: _Link, mark: RelationMark) -> bool:
    return all(any(own == end or overlap(own.span, end.span) for own in link[::2]) for end in (mark.head, mark.tail))


def _blocks(mention: Mention) -> range:
    start, end = mention.span or (0, 0)
    return range(start // _BLOCK_CHARACTERS, (end - 1) // _BLOCK_CHARACTERS + 1)
