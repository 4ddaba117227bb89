"""A corpus's own terms: where they stand, which are like a type's examples, and the schema that they suggest."""

import random

import pytest
from corpus import write_lines
from hypothesis import given
from hypothesis import strategies as st
from judges import before_training, write_judge

import ontoloom
from ontoloom import Document, Schema
from ontoloom.core.schema import EntityType
from ontoloom.training.described.growth import grown_mentions
from ontoloom.training.terms.embedding import Embedder
from ontoloom.training.terms.phrases import find_phrases, term_key, words_of
from ontoloom.training.terms.table import find_terms

PARTS = ["pump", "valve", "bearing", "gasket", "motor"]
PARTS += ["piston", "compressor", "turbine", "gearbox", "shaft", "nozzle", "rotor", "hose", "clutch"]
FAULTS = ["corrosion", "leakage", "overheating", "vibration", "cracking"]
FAULTS += ["erosion", "fatigue", "rust", "abrasion", "misalignment", "pitting"]
CREW = ["Alice", "Robert", "Maria", "David", "Susan", "James", "Linda", "Peter", "Karen", "Thomas", "Nancy", "George"]
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
WORDINGS = [
    "The {part} suffered from {fault} on {day}.",
    "{who} replaced the {part} after {hours} hours.",
    "On {day}, {who} noticed some {fault} in the {part}.",
]


def reports(size):
    chance = random.Random(0)

    def sentence():
        part, fault, who, day = map(chance.choice, (PARTS, FAULTS, CREW, DAYS))
        return chance.choice(WORDINGS).format(part=part, fault=fault, who=who, day=day, hours=chance.randint(2, 9))

    return [f"{sentence()} {sentence()}" for _ in range(size)]


REPORTS = reports(100)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('"Seals (worn), pumps."', ["Seals", "worn", "pumps"]),
        ("cisplatin-induced and/or 5-HT", ["cisplatin", "induced", "and/or", "5-HT"]),
        ("Fe(NO3)3, (Fe(NO3)3) at 3.5%.", ["Fe(NO3)3", "Fe(NO3)3", "at", "3.5%"]),
        ("🔧 naïve\u00a0café\r\nİzmir", ["🔧", "naïve", "café", "İzmir"]),
        (f"... {'x' * 101} ()", []),
    ],
)
def test_words_are_spans_without_the_punctuation_around_them(text, words):
    assert [text[start:end] for start, end in words_of(text)] == words


@pytest.mark.parametrize(("written", "key"), [("Oil Pump", "oil pump"), ("ALL", "ALL"), ("Co", "Co"), ("pH 7", "ph 7")])
def test_only_telling_capitals_set_a_term_apart(written, key):
    assert term_key(written) == key


@pytest.mark.parametrize(("least", "long"), [(1, {"oil pump", "drive shaft"}), (2, {"oil pump"}), (3, set())])
def test_a_phrase_recurs_or_fills_its_run(least, long):
    names, _ = find_phrases(["The oil pump and the drive shaft.", "Oil pump, seal."], least)
    assert set(names) == {"oil", "pump", "drive", "shaft", "seal"} | long


PIECES = ["oil", "Pump", "the", "ALL", "worn", "İ", "é", "5", "泵", "🔧", *" " * 8, *"-/()[].,'\"%_\n"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), max_size=4), st.integers(1, 3))
def test_every_phrase_points_at_its_term_and_its_words(texts, least):
    names, phrases = find_phrases(texts, least)
    places = list(zip(phrases.passage, phrases.start, phrases.end, strict=True))
    assert places == sorted(set(places))
    for row, (passage, start, end) in enumerate(places):
        written = texts[passage][start:end]
        assert written and written == written.strip() and written.count(" ") < 4
        assert names[phrases.term[row]] == term_key(written)
        assert places[phrases.first[row]][:2] == (passage, start)
        assert places[phrases.last[row]][::2] == (passage, end)
        assert phrases.before[row] < 0 or places[phrases.before[row]][::2] == (passage, start - 1)
        assert phrases.after[row] < 0 or places[phrases.after[row]][:2] == (passage, end + 1)


@pytest.fixture(scope="module")
def grow():
    """Gives each type's words, the likeliest first. In so few words, their order says more than their chances."""
    embedder = Embedder(None, "cpu")
    terms = find_terms(REPORTS, embedder)

    def ranked(*kinds):
        chances = {kind.name: {} for kind in kinds}
        for text, own in zip(REPORTS, grown_mentions(terms, kinds, embedder, 1e-6), strict=True):
            for name, chance in own:
                word, known = text[name.start : name.end], chances[name.type]
                known[word] = max(chance, known.get(word, 0))
        return [
            sorted((word for word in own if " " not in word), key=own.get, reverse=True) for own in chances.values()
        ]

    return ranked


def test_examples_grow_to_unlisted_names_of_their_kind(grow):
    found = grow(EntityType("Part", examples=tuple(PARTS[:5])), EntityType("Fault", examples=tuple(FAULTS[:5])))
    for names, kind in zip(found, (PARTS, FAULTS), strict=True):
        assert set(names[:5]) == set(kind[:5])
        assert len(set(names[5:9]) & set(kind)) >= 3


def test_examples_that_the_texts_lack_lead_to_words_like_them(grow):
    (found,) = grow(EntityType("Worker", examples=("Michael", "Sarah", "William", "Emily", "Richard")))
    assert len(set(found[:4]) & set(CREW)) >= 3


def test_a_type_without_examples_is_guessed_from_its_name(grow, caplog):
    (found,) = grow(EntityType("Weekday", description="A day of the week."))
    assert len(set(found) & set(DAYS)) >= 4
    assert "Weekday has no examples, so these stand in" in caplog.text


@pytest.fixture(scope="module")
def discovered(tmp_path_factory):
    path = tmp_path_factory.mktemp("discovered") / "schema.yaml"
    return ontoloom.discover_schema(map(Document, REPORTS), output=path), path


def test_the_proposed_types_are_the_kinds_of_thing_in_the_texts(discovered):
    schema, path = discovered
    assert Schema.load(path) == schema
    assert len({kind.name for kind in schema.entity_types}) == len(schema.entity_types)
    for kind in (PARTS, FAULTS, CREW):
        assert any(len(own.examples) >= 3 and set(own.examples) <= set(kind) for own in schema.entity_types)


def test_the_proposed_relations_are_the_wordings_between_them(discovered):
    schema, _ = discovered
    examples = {kind.name: kind.examples[0] for kind in schema.entity_types}
    found = next(kind for kind in schema.relation_types if kind.relation == "suffered from")
    assert examples[found.head] in PARTS and examples[found.tail] in FAULTS
    assert all("suffered from" in example and example.count(".") == 1 for example in found.examples)


def test_a_discovered_schema_can_be_learned_as_it_is(discovered, encoder, tmp_path):
    schema, path = discovered
    settings = {"entailment": write_judge(tmp_path / "judge", encoder, steps=0), "minutes": 0.1}
    with before_training() as runs:
        ontoloom.train(
            map(Document, REPORTS[:20]), schema=path, output=tmp_path / "m", encoder=encoder, settings=settings
        )
    assert len({entity.type for document in runs[0].train for entity in document.entities}) >= 3
    assert set(runs[0].train[0].complete.relations) == set(schema.relations())


def test_the_command_prints_the_schema_for_any_seed(run, tmp_path):
    texts = write_lines(tmp_path / "texts.jsonl", map(Document, REPORTS))
    result = run("schema", texts, "--discover", "--sample", 60, "--seed", 2**40)
    (tmp_path / "schema.yaml").write_text(result.stdout)
    assert Schema.load(tmp_path / "schema.yaml").entity_types
    assert "--schema FILE --learn" in result.stderr


@pytest.mark.parametrize(
    ("text", "options", "status", "message"),
    [
        ("... !", [], 1, "no text"),
        ("The pump leaks.", [], 1, "only 2 terms"),
        (", ".join(PARTS + FAULTS), [], 1, "too few to group"),
        ("水泵的轴承出现了严重的磨损，维修人员更换了密封圈。" * 5, [], 1, "Discovery reads English"),
        ("The pump leaks.", ["--model", "general"], 2, "Leave out --model"),
        ("The pump leaks.", ["--seed", -1], 2, "0 or more"),
        ("The pump leaks.", ["--device", "tpu"], 2, "cpu or cuda"),
    ],
    ids=["no text", "tiny", "no repeats", "Chinese", "model", "seed", "device"],
)
def test_discovery_refuses_with_one_line(run, tmp_path, text, options, status, message):
    (tmp_path / "note.txt").write_text(text, encoding="utf-8")
    result = run("schema", "note.txt", "--discover", "-o", "schema.yaml", *options)
    assert (result.exit_code, result.stderr.count("Error:")) == (status, 1)
    assert message in result.stderr.splitlines()[-1]
    assert not (tmp_path / "schema.yaml").exists()
