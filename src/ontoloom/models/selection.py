"""Keeps a model to a user's schema, under the user's names."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product

from msgspec.structs import replace

from ontoloom.core.document import Document, Relation, Triple
from ontoloom.core.errors import InputError
from ontoloom.core.schema import EntityType, RelationType, Schema


@dataclass(frozen=True)
class Selection:
    """Keyed by the model's own names. `problems` names each part of the schema that cannot be extracted."""

    entities: dict[str, str]
    relations: dict[Triple, RelationType]
    problems: list[str]

    def model_names(self) -> dict[str, str]:
        """The model's name for each of the schema's types and relations."""
        relations = {wanted.relation: own for (_, own, _), wanted in self.relations.items()}
        return relations | {name: own for own, name in self.entities.items()}

    def apply(self, document: Document) -> Document:
        if document.relation_types is not None:
            document = self._with_relation_types(document)
        return document if document.entities is None else self._with_facts(document)

    def _with_relation_types(self, document: Document) -> Document:
        evidence, symmetric = [], set()
        for one in document.type_evidence:
            head, _, tail = edge = one.type if one.type in self.relations else one.type[::-1]
            wanted = self.relations[edge]
            evidence.append(replace(one, type=(self.entities[head], wanted.relation, self.entities[tail])))
            if wanted.symmetric or edge[1] in document.symmetric:
                symmetric.add(wanted.relation)
        edges = sorted({one.type for one in evidence})
        return replace(
            document, relation_types=edges, type_evidence=tuple(evidence), symmetric=tuple(sorted(symmetric))
        )

    def _with_facts(self, document: Document) -> Document:
        found = document.entities or []
        kept = [index for index, entity in enumerate(found) if entity.type in self.entities]
        places = {index: place for place, index in enumerate(kept)}
        relations: dict[tuple[int, int, str], Relation] = {}
        # Where the schema gives two relations one name, the surer one stands.
        for relation in sorted(document.relations or (), key=lambda relation: -(relation.score or 0)):
            if (
                relation.symmetric
                and (found[relation.head].type, relation.type, found[relation.tail].type) not in self.relations
            ):
                relation = _reversed(relation)
            wanted = self.relations[found[relation.head].type, relation.type, found[relation.tail].type]
            symmetric = relation.symmetric or wanted.symmetric
            head, tail = places[relation.head], places[relation.tail]
            relations.setdefault(
                (min(head, tail), max(head, tail), wanted.relation) if symmetric else (head, tail, wanted.relation),
                replace(relation, head=head, tail=tail, type=wanted.relation, symmetric=symmetric),
            )
        return replace(
            document,
            entities=[replace(found[index], type=self.entities[found[index].type]) for index in kept],
            relations=[relations[key] for key in sorted(relations)],
            pairs=tuple((places[head], places[tail]) for head, tail in document.pairs if {head, tail} <= places.keys()),
        )


def select(wanted: Schema, known: Schema, model: str) -> Selection:
    """Raises `InputError` if the model knows none of the schema's entity types."""
    known_entities = {kind.name for kind in known.entity_types}
    known_triples = {kind.triple for kind in known.relation_types}
    known_triples |= {kind.triple[::-1] for kind in known.relation_types if kind.symmetric}
    known_relations = {relation for _, relation, _ in known_triples}
    # A schema may list relations alone; their ends are then its entity types.
    entity_types = wanted.entity_types or [
        EntityType(name) for name in dict.fromkeys(end for kind in wanted.relation_types for end in kind.triple[::2])
    ]

    entities: dict[str, str] = {}
    relations: dict[Triple, RelationType] = {}
    problems = []
    sources: dict[str, list[str]] = defaultdict(list)
    for entity in entity_types:
        source = _source(entity.name, entity.same_as, known_entities)
        if source not in known_entities:
            problems.append(f"{model} does not know the entity type {source!r}")
        elif entities.setdefault(source, entity.name) != entity.name:
            problems.append(f"{entities[source]!r} and {entity.name!r} both stand for {source!r}; the first is used")
        else:
            sources[entity.name].append(source)
    if not entities:
        names = ", ".join(kind.name for kind in entity_types) or "it lists none"
        raise InputError(
            f"{model} knows none of the schema's entity types ({names}). "
            f"It knows {', '.join(sorted(known_entities))}: use those names, or point at them with same_as. "
            "To learn new types from their examples, run `ontoloom build --learn` with this schema."
        )

    # Relation lines may still call a renamed entity type by the model's name.
    sources = {source: [source] for source in entities} | sources
    sources |= {
        k.same_as: sources[k.name] for k in entity_types if k.same_as and k.same_as not in sources and k.name in sources
    }
    listed = {kind.name for kind in entity_types}
    for kind in wanted.relation_types:
        name = _source(kind.relation, kind.same_as, known_relations)
        triples = known_triples.intersection(product(sources.get(kind.head, ()), [name], sources.get(kind.tail, ())))
        relations |= dict.fromkeys(triples, kind)
        if name not in known_relations:
            problems.append(f"{model} does not know the relation {name!r}")
        elif missing := [end for end in (kind.head, kind.tail) if end not in sources]:
            problems += [
                f"relations of {end!r} are left out, as entity_types lacks it" for end in missing if end not in listed
            ]
        elif not triples:
            problems.append(f"{model} does not know {name!r} from {kind.head} to {kind.tail}")
    return Selection(entities, relations, list(dict.fromkeys(problems)))


def _source(name: str, same_as: str | None, known: set[str]) -> str:
    """A model that has learned a schema has its names, and no longer those of the starter that they renamed."""
    return name if same_as is None or (same_as not in known and name in known) else same_as


def _reversed(relation: Relation) -> Relation:
    return replace(
        relation,
        head=relation.tail,
        tail=relation.head,
        head_mention=relation.tail_mention,
        tail_mention=relation.head_mention,
    )
