"""From raw text and a schema with examples to a model: on this machine, or with a teacher's server."""

import logging
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from corpus import CITIES, PEOPLE, make_corpus, write_lines
from judges import before_training, write_judge
from msgspec.structs import replace
from teachers import Scripted, labels
from typer.testing import CliRunner

import ontoloom
from ontoloom import Document, Schema
from ontoloom.cli import app
from ontoloom.core.schema import EntityType, RelationType
from ontoloom.training.described.claims import claim_of
from ontoloom.training.described.entailment import Entailment
from ontoloom.training.described.known import Known
from ontoloom.training.described.lesson import described, knowing_starter, namesakes
from ontoloom.training.settings import JointSettings

CORPUS = {document.text: document for document in make_corpus(150)}
TEXTS = list(CORPUS)
CHINESE = ["水泵的轴承出现了严重的磨损，维修人员更换了密封圈。" * size for size in (3, 4, 5)]
QUICK = ["--set=epochs=10", "--set=batch_tokens=120", "--set=adversary=0"]

PERSON, TOWN = EntityType("Person", examples=tuple(PEOPLE[::2])), EntityType("Town", examples=tuple(CITIES[:5]))
BORN = RelationType("Person", "born_in", "Town", description="A person was born in a town.")
BIRTHS = Schema((PERSON, TOWN), (BORN,))


def invoke(*arguments):
    # Given pytest's handlers, PyTorch writes out a trace of all that it compiles.
    with patch.object(logging.getLogger("torch.__trace"), "handlers", []):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def write_inputs(folder, texts=TEXTS, schema=BIRTHS):
    """The arguments that name them."""
    schema.save(folder / "schema.yaml")
    return [write_lines(folder / "texts.jsonl", map(Document, texts)), "--schema", folder / "schema.yaml"]


def births(documents):
    return {(fact[0], fact[2]) for document in documents for fact in document.facts() if fact[1] == "born_in"}


def true_answer(passage):
    document = CORPUS[passage]
    return labels([(entity.name, entity.type) for entity in document.entities], document.facts())


@pytest.mark.parametrize(
    ("triple", "description", "claim"),
    [
        (("Person", "r", "Company"), "A person works for a company.", "H works for T."),
        (("Part", "r", "Failure"), "The failure was found in the part.", "T was found in H."),
        (("Chemical", "r", "Disease"), "Drugs cause disorders.", "H cause T."),
        (("SparePart", "r", "Machine"), "A spare part fits a machine.", "H fits T."),
        (("Person", "r", "Person"), "One person killed another person.", "H killed T."),
        (("Person", "r", "Person"), "A person married another.", "H married T."),
        (("Part", "r", "Part"), "The head is mounted on the tail.", "H is mounted on T."),
        (("Part", "r", "Site"), "X {is} kept at Y", "H {is} kept at T"),
        (("Part", "suffers_from", "Failure"), "What went wrong with a part.", "H suffers from T."),
        (("Org", "OrgBasedIn", "Loc"), None, "H org based in T."),
        (("Part", "PART_OF", "Part"), " ", "H part of T."),
    ],
)
def test_a_claim_is_the_description_if_that_names_both_ends_or_else_the_name(triple, description, claim):
    assert claim_of(RelationType(*triple, description=description)).about("H", "T") == claim


@pytest.fixture(scope="module")
def judge(tmp_path_factory, encoder):
    return write_judge(tmp_path_factory.mktemp("judge"), encoder)


def test_the_entailment_models_answers_keep_their_order_and_are_asked_for_once(judge, tmp_path):
    questions, steps = [(text, "Bo Hale was born in Lima.") for text in TEXTS[:40]], []
    first, again = (
        Entailment(judge, "cpu", tmp_path / "answers.json", lambda *step: steps.append(step))(questions) for _ in "12"
    )
    assert (first > 0).tolist() == ["born" in text for text in TEXTS[:40]]
    assert (first.tolist(), steps) == (again.tolist(), [(32, 40), (40, 40)])


@pytest.mark.parametrize(
    ("kinds", "starter", "known"),
    [
        ([EntityType("people"), EntityType("Pump")], "general", {"people": "Person"}),
        ([EntityType("Site", same_as="Location")], "general", {"Site": "Location"}),
        ([EntityType("Drug"), EntityType("Side effect")], "biomed", {"Drug": "Chemical", "Side effect": "Disease"}),
        ([EntityType("City"), EntityType("Country"), EntityType("Miscellaneous")], "general", {}),
    ],
)
def test_a_starters_types_are_known_by_name_or_same_as(request, kinds, starter, known):
    assert knowing_starter(Schema(tuple(kinds))) == starter
    assert namesakes(kinds, request.getfixturevalue(starter).manifest) == known


def test_a_starter_teaches_a_namesake_only_if_it_finds_the_examples(general):
    texts = ["Marie Curie was born in Warsaw.", "Niels Bohr left the engine room."]
    born = RelationType("Human", "from", "Site", same_as="place of birth")
    kinds = EntityType("Human", examples=("Marie Curie", "")), EntityType("Site", same_as="Location")
    known = Known(general, Schema(kinds, (born,)), texts)
    assert [name[:3] for name in known.mentions[0]] == [(0, 11, "Human"), (24, 30, "Site")]
    assert known.knows(born) and not known.knows(replace(born, same_as=None))
    assert not Known(general, Schema((EntityType("Location", examples=("engine room",)),)), texts).types


def lesson_of(*kinds, relations=()):
    return described(map(Document, TEXTS), Schema(kinds, relations), None, JointSettings(), 0).schema


def test_types_of_one_name_are_merged_and_empty_examples_dropped():
    kinds = (
        EntityType("Town", description="A city.", examples=("Oslo", "")),
        EntityType("Town", examples=(" Lima", " ")),
    )
    assert lesson_of(*kinds).entity_types == (EntityType("Town", description="A city.", examples=("Oslo", "Lima")),)


def test_relations_follow_a_renamed_type_and_go_with_a_deleted_one(caplog):
    relations = BORN, RelationType("Person", "owns", "Pump")
    schema = lesson_of(PERSON, replace(TOWN, name="Site", same_as="Town"), relations=relations)
    assert [kind.triple for kind in schema.relation_types] == [("Person", "born_in", "Site")]
    assert "entity_types lacks an end: owns" in caplog.text


@pytest.fixture(scope="module")
def taught(tmp_path_factory, encoder):
    """The model's folder, the result and the server after `train --schema --teacher`."""
    folder = tmp_path_factory.mktemp("taught")
    schema = Schema((EntityType("Person"), EntityType("City")), (replace(BORN, tail="City"),))
    with Scripted(true_answer).running() as server:
        options = ["--teacher", server.url, "--encoder", encoder, "-o", folder / "model", *QUICK]
        return folder / "model", invoke("train", *write_inputs(folder, schema=schema), *options), server


def test_a_teachers_labels_train_a_model(taught):
    folder, result, server = taught
    assert result.exit_code == 0
    assert sorted(server.passages()) == sorted(TEXTS)
    assert len(list(ontoloom.read(f"{folder}.teacher.jsonl"))) == len(TEXTS)
    assert f"Sending {len(TEXTS)} passages" in result.stderr
    found, true = births(ontoloom.load(folder).stream(TEXTS)), births(CORPUS.values())
    assert len(found & true) > 0.8 * len(found | true)
    assert server.url not in (folder / "README.md").read_text()


@pytest.fixture(scope="module")
def learned(tmp_path_factory, taught, judge):
    """The folder after `build . --schema --learn`. The first model knows the one type, and the other is new to it."""
    folder = tmp_path_factory.mktemp("learned")
    born = replace(BORN, head="Native", description="A native was born in a town.")
    write_inputs(folder, schema=Schema((EntityType("Native", same_as="Person"), TOWN), (born,)))
    options = ["--model", taught[0], "-o", folder / "graph.db", f"--set=entailment={judge}", *QUICK]
    options += ["--set=batch_tokens=500"]
    return folder, invoke("build", folder, "--schema", folder / "schema.yaml", "--learn", *options)


def test_a_schema_and_raw_text_give_a_graph(learned):
    folder, result = learned
    assert result.exit_code == 0
    with ontoloom.Graph(folder / "graph.db") as graph:
        assert graph.counts().documents == len(TEXTS)
        found = {(fact.head.name, fact.tail.name) for fact in graph.facts(type=("Native", "born_in", "Town"))}
    true = births(CORPUS.values())
    assert len(found & true) > 0.6 * len(found | true)
    assert not (folder / "graph.model.partial").exists()


def test_the_user_is_shown_how_the_schema_was_understood(learned):
    lines = learned[1].stderr.splitlines()
    assert "model knows these types already: Native." in lines
    assert "born_in is taken to mean: HEAD was born in TAIL." in lines
    assert any(line.startswith("Town: ") and "Oslo" in line for line in lines)


def test_the_same_schema_file_serves_the_new_model(learned, run):
    folder = learned[0]
    Path("new.txt").write_text("Di Moss was born in Lima.")
    result = run(
        "extract", "new.txt", "--model", folder / "graph.model", "--schema", folder / "schema.yaml", "-o", "o.jsonl"
    )
    assert (result.exit_code, result.stderr) == (0, "")
    assert next(ontoloom.read("o.jsonl")).facts() == [("Di Moss", "born_in", "Lima")]


@pytest.fixture
def labels_for(tmp_path, taught, judge):
    """Gives the documents that a model would be trained on. The first model knows Person and City."""

    def documents(schema, data=None):
        data, settings = data or map(Document, TEXTS[:30]), {"entailment": judge}
        with before_training() as runs:
            ontoloom.train(data, schema=schema, output=tmp_path / "model", start=taught[0], settings=settings)
        return [*runs[0].train, *runs[0].dev]

    return documents


def test_a_relation_that_the_first_model_knows_needs_no_entailment_model(labels_for, tmp_path):
    kind = RelationType("Person", "from", "Site", same_as="born_in")
    documents = labels_for(Schema((PERSON, EntityType("Site", same_as="City")), (kind,)))
    sure = {d.text for d in documents if any(r.type == "from" and r.score >= 0.5 for r in d.relations)}
    assert sure and all("born" in text for text in sure)
    assert not (tmp_path / "model.partial/entailment.json").exists()


def test_a_schema_may_have_no_relation_types(labels_for):
    documents = labels_for(Schema((PERSON,)))
    assert any(document.entities for document in documents)
    assert not any(document.relations for document in documents)


@pytest.mark.parametrize("others", [(), (RelationType("Person", "born", "City"),)])
def test_a_relation_without_pairs_is_named_in_a_warning(labels_for, caplog, others):
    labels_for(Schema((PERSON, EntityType("City")), (RelationType("City", "borders", "City"), *others)))
    assert "Too few cases were found to learn these: borders" in caplog.text


def test_examples_that_the_texts_lack_are_named_in_a_warning(caplog):
    lesson_of(PERSON, EntityType("Town", examples=("Paris", "Osl")), EntityType("Job"))
    assert [record.getMessage().split(".")[0] for record in caplog.records] == ["The texts hold no example of Town"]


def test_labelled_documents_keep_their_labels_among_raw_ones(labels_for):
    own = [CORPUS[text] for text in TEXTS[30:35]]
    documents = labels_for(Schema((PERSON, EntityType("City"))), [*own, *map(Document, TEXTS[:30])])
    assert [replace(document, complete=None) for document in documents[:5]] == own
    assert len(documents) == 35


@pytest.mark.parametrize("command", [["train", "-o", "model"], ["build", "--learn"]], ids=["train", "build"])
@pytest.mark.parametrize(
    ("texts", "schema", "options", "status", "message"),
    [
        (["... !"], BIRTHS, [], 1, "no text"),
        (TEXTS, Schema(), [], 1, "no types to learn"),
        (TEXTS, BIRTHS, ["--teacher", "localhost:8080"], 2, "URL is not valid"),
        (TEXTS, BIRTHS, ["--teacher", ""], 2, "URL is not valid"),
        (TEXTS, BIRTHS, ["--set", "minutes=0"], 2, "minutes"),
    ],
    ids=["no text", "no types", "bad URL", "empty URL", "no time"],
)
def test_both_commands_refuse_with_one_line(run, tmp_path, command, texts, schema, options, status, message):
    result = run(*command, *write_inputs(tmp_path, texts, schema), *options)
    assert (result.exit_code, len(result.stderr.splitlines())) == (status, 1)
    assert message in result.stderr
    assert sorted(path.name for path in tmp_path.glob("[!.]*")) == ["schema.yaml", "texts.jsonl"]


@pytest.mark.parametrize(
    ("texts", "schema", "message"),
    [
        (["The pump leaks.", "It was mended."], BIRTHS, "Give more text"),
        (["The rain did not stop.", "The rain did stop."], Schema((PERSON,)), "Nothing in the texts is like"),
        (TEXTS[:1], Schema((PERSON,)), "one passage"),
        (CHINESE, BIRTHS, "Chinese script"),
        (CHINESE, Schema((PERSON,)), "Chinese script"),
    ],
    ids=["few terms", "no names", "one passage", "Chinese", "Chinese with known types"],
)
def test_texts_that_cannot_teach_the_schema_are_refused(run, tmp_path, taught, texts, schema, message):
    result = run(
        "train", *write_inputs(tmp_path, texts, replace(schema, relation_types=())), "--from", taught[0], "-o", "model"
    )
    assert (result.exit_code, result.stderr.count("Error:")) == (1, 1)
    assert message in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train texts.jsonl --schema schema.yaml --kg kg.csv -o model", "--kg"),
        ("train texts.jsonl --schema schema.yaml --method types -o model", "Only joint"),
        ("train labelled.jsonl --schema schema.yaml -o model", "all have labels"),
        ("train texts.jsonl --teacher URL -o model", "Add --schema"),
        ("build texts.jsonl --teacher URL --learn", "--schema"),
        ("build texts.jsonl --teacher URL --learn --kg kg.csv", "Add --schema"),
        ("build texts.jsonl --teacher URL --schema schema.yaml", "Add --learn"),
    ],
)
def test_options_that_do_not_go_together(run, tmp_path, arguments, message):
    write_inputs(tmp_path)
    write_lines(tmp_path / "labelled.jsonl", CORPUS.values())
    Path("kg.csv").write_text("head,relation,tail\nAnn Reed,born in,Oslo\n")
    with Scripted(true_answer).running() as server:
        result = run(*arguments.replace("URL", server.url).split())
    assert (result.exit_code, server.bodies) == (2, [])
    assert message in result.stderr.splitlines()[-1]


def test_nothing_is_sent_to_a_teacher_if_the_encoder_cannot_read_it(run, tmp_path, encoder):
    with Scripted(lambda _: labels([("水泵", "Town")])).running() as server:
        result = run(
            "train", *write_inputs(tmp_path, CHINESE), "--teacher", server.url, "--encoder", encoder, "-o", "m"
        )
    assert (result.exit_code, server.bodies) == (1, [])
    assert "Chinese script" in result.stderr


def test_a_model_that_cannot_judge_entailment_is_refused_before_any_training(run, tmp_path, encoder):
    result = run("train", *write_inputs(tmp_path), "--encoder", encoder, f"--set=entailment={encoder}", "-o", "model")
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert "has no label 'entailment'" in result.stderr


@pytest.mark.parametrize(("filler", "hint"), [(0, False), (40, True)])
def test_a_starter_that_finds_few_facts_names_the_other_routes(run, filler, hint):
    dull = "Afterwards the maintenance department replaced the contaminated lubricant throughout the installation. " * 6
    texts = ["Marie Curie was born in Warsaw.", *(dull + "\n" * size for size in range(filler))]
    result = run("extract", write_lines(Path("texts.jsonl"), map(Document, texts)))
    assert result.exit_code == 0
    assert ("finds few facts" in result.stderr, "--discover" in result.stderr) == (hint, hint)


def test_the_base_install_builds_and_names_the_extra_for_the_rest(tmp_path):
    write_inputs(tmp_path, ["Marie Curie was born in Warsaw."])
    code = """
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "sklearn", "scipy", "httpx2", "tenacity"]))
import ontoloom.jobs.build
# Some releases of the hub's client bring it along, and need it.
del sys.modules["httpx2"]
print(ontoloom.build("texts.jsonl").counts().facts > 0)
for job in (ontoloom.discover_schema, lambda texts: ontoloom.train(texts, schema="schema.yaml", output="model")):
    try:
        job("texts.jsonl")
    except ontoloom.OntoloomError as error:
        print(".[train]" in str(error))
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split() == ["True"] * 3
