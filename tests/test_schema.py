import pytest

from ontoloom import Schema
from ontoloom.core.errors import InputError
from ontoloom.core.schema import EntityType, RelationType, is_edited

BOTH = "Ann Reed was born in Oslo and lives there."


@pytest.fixture
def schema(tmp_path):
    def schema(text):
        (tmp_path / "s.yaml").write_text(text)
        return Schema.load(tmp_path / "s.yaml")

    return schema


def test_a_saved_schema_loads_and_shows_whether_it_was_edited(tmp_path):
    path = tmp_path / "s.yaml"
    saved = Schema((EntityType("No", 3, examples=("1990", "é: x")),), (RelationType("No", "r", "No", 1, True),))
    saved.save(path)
    assert Schema.load(path) == saved
    assert not is_edited(path)
    path.write_text(path.read_text() + "# mine\n")
    assert is_edited(path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("entity_types:\n  - {name: [}", "line 2"),
        ("entity_types: [{nam: A}]", "nam"),
        ("version: 2", "Upgrade"),
        ("just words", "not a schema"),
        ("a: " + "[" * 5000, "not valid YAML"),
    ],
    ids=lambda value: value[:15],
)
def test_a_bad_schema_names_its_fault(schema, text, cause):
    with pytest.raises(InputError, match=cause):
        schema(text)


def test_only_the_listed_types_are_extracted(tiny, schema):
    wanted = schema("relation_types: [{head: Person, relation: lives_in, tail: City}]")
    assert tiny.extract(BOTH, schema=wanted).facts() == [("Ann Reed", "lives_in", "Oslo")]
    only_cities = tiny.extract(BOTH, schema=schema("entity_types: [{name: City}]\nrelation_types:\n"))
    assert ([entity.name for entity in only_cities.entities], only_cities.relations) == (["Oslo"], [])


def test_types_can_be_renamed_and_merged(tiny, schema):
    wanted = schema(
        "entity_types: [{name: Artist, same_as: Person}, {name: City}]\n"
        "relation_types:\n"
        "- {head: Artist, relation: from, tail: City, same_as: born_in}\n"
        "- {head: Person, relation: from, tail: City, same_as: lives_in}\n"
    )
    document = tiny.extract(BOTH, schema=wanted)
    assert [entity.type for entity in document.entities] == ["Artist", "City"]
    assert document.facts() == [("Ann Reed", "from", "Oslo")]


def test_whatever_the_model_does_not_know_is_named(tiny, schema, caplog):
    wanted = schema(
        "entity_types: [{name: Person}, {name: City}, {name: Ship}]\n"
        "relation_types:\n"
        "- {head: Person, relation: sails, tail: Ship}\n"
        "- {head: City, relation: born_in, tail: Person}\n"
    )
    assert tiny.extract(BOTH, schema=wanted).relations == []
    for part in ("entity type 'Ship'", "relation 'sails'", "'born_in' from City to Person"):
        assert part in caplog.text
    with pytest.raises(InputError, match="It knows City, Person"):
        tiny.extract(BOTH, schema=schema("entity_types: [{name: Ship}]"))


@pytest.mark.parametrize("ends", ["head: Gene, tail: Disease", "head: Disease, tail: Gene"])
def test_a_symmetric_relation_can_be_listed_either_way(biomed, schema, ends):
    wanted = schema(f"relation_types: [{{{ends}, relation: associated with}}]")
    document = biomed.extract("Mutations in BRCA1 are associated with breast cancer.", schema=wanted)
    (relation,) = document.relations
    assert ends.startswith(f"head: {document.entities[relation.head].type}")
