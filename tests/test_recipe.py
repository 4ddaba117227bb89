"""The parts of the default recipe that choose or change what a `joint` network starts from and sees."""

import numpy as np
import pytest
import torch
from corpus import TINY_SETTINGS, labelled, make_corpus, prepared, write_lines
from msgspec.structs import replace

import ontoloom
from ontoloom.core.document import Relation, with_complete
from ontoloom.core.errors import UsageError
from ontoloom.methods.joint.features import IN_FIRST_END, IN_OTHER_END
from ontoloom.training.data import has_familiar_names
from ontoloom.training.inheritance import nearest_starter, resembled
from ontoloom.training.joint import pupil_of
from ontoloom.training.loop import Checkpoint, fit
from ontoloom.training.settings import Schedule

DRUGS = {"aspirin": "asthma", "cisplatin": "nephrotoxicity", "haloperidol": "catalepsy", "morphine": "hypotension"}
MEDICAL = [
    labelled(f"Rats that were given {drug} developed {illness}.", ("Drug", drug), ("Effect", illness))
    for drug, illness in 2 * list(DRUGS.items())
]


def test_training_starts_from_the_starter_and_the_types_that_know_the_names(general, biomed):
    people = make_corpus(40)
    assert (nearest_starter(MEDICAL), nearest_starter(people)) == ("biomed", "general")
    assert resembled(biomed, MEDICAL) == {"Drug": "Chemical", "Effect": "Disease"}
    assert resembled(general, people) == {"City": "Location"}
    assert resembled(general, MEDICAL) == {}

    run = prepared(with_complete(MEDICAL), MEDICAL, start="biomed")
    run.network.eval()
    assert [(e.type, e.name) for e in run.model.extract(MEDICAL[1].text).entities][-2:] == [
        ("Drug", "cisplatin"),
        ("Effect", "nephrotoxicity"),
    ]


def test_the_fast_size_is_smaller_and_has_learned_the_corpus(run, tmp_path, tiny_folder):
    data = write_lines(tmp_path / "data.jsonl", make_corpus(200))
    assert run("train", data, "-o", "m", "--from", tiny_folder, "--size", "fast", "--set", "epochs=3").exit_code == 0
    model = ontoloom.load(tmp_path / "m")
    assert model.manifest.encoder.config["intermediate_size"] == 64
    assert (tmp_path / "m/spans.onnx").stat().st_size < (tiny_folder / "spans.onnx").stat().st_size
    assert ontoloom.evaluate(make_corpus(60, seed=1), model=model).relations.f1 > 85
    again = prepared(with_complete(make_corpus(9)), [], start=tmp_path / "m")
    assert again.encoder.source == model.manifest.encoder


def test_a_pupil_has_fewer_layers_and_leaves_its_teacher_as_it_was(tmp_path):
    documents = with_complete(make_corpus(12))
    teacher = prepared(documents, documents, start="general")
    before = {name: value.clone() for name, value in teacher.network.state_dict().items()}
    pupil = pupil_of(teacher)
    first = pupil.network.spans.hidden.weight.clone()
    fit(pupil.task, Schedule(1, 100, 1e-3, 0), Checkpoint(tmp_path / "c", "run", 60))
    assert [len(own.network.spans.encoder.encoder.layer) for own in (teacher, pupil)] == [3, 2]
    assert all(torch.equal(value, before[name]) for name, value in teacher.network.state_dict().items())
    assert not torch.equal(first, pupil.network.spans.hidden.weight)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": "huge"}, "size"),
        ({"size": "accurate", "start": "biomed"}, "Leave out --from"),
        ({"size": "fast", "method": "types"}, "no setting 'size'"),
    ],
)
def test_a_size_that_cannot_be_had_is_refused(tmp_path, options, cause):
    with pytest.raises(UsageError, match=cause):
        ontoloom.train(make_corpus(9), output=tmp_path / "m", **options)


def test_the_second_pass_of_a_step_is_on_a_harder_batch(encoder, tmp_path):
    documents = with_complete(make_corpus(30))
    run = prepared(documents, documents, TINY_SETTINGS, encoder=encoder)
    batches = []
    run.network.register_forward_pre_hook(lambda _, given: batches.append(given[0]))
    fit(run.task, Schedule(2, 200, 1e-3, 0), Checkpoint(tmp_path / "c", "run", 60))
    plain, moved = batches[-2:]
    assert plain["spans"] is moved["spans"]
    assert batches[0]["spans"] is not batches[1]["spans"]
    assert run.network(moved) > run.network(plain)


@pytest.mark.parametrize(
    ("text", "attached"),
    [("He left Lima , Peru for Acme Inc.", ["."]), ("He left Lima, Peru for Acme Inc.", [])],
)
def test_attached_punctuation_counts_only_in_a_text_that_was_split_into_tokens(general, text, attached):
    tokens = general.vocabulary.tokenizer(text)
    assert [text[start] for start in tokens.starts[tokens.attached]] == attached


def test_the_encoder_is_shown_the_pair_only_where_each_text_asks_about_one(encoder):
    def row(number):
        text = f"Bo Hale married Di Moss {number}."
        entities = ("Person", "Bo Hale"), ("Person", "Di Moss")
        return replace(labelled(text, *entities, relations=[(0, 1, "married")]), pairs=((0, 1),))

    def marked(documents):
        run = prepared(with_complete(documents), documents, encoder=encoder)
        (marks,) = run.model.features(None)([run.examples[0].window])["marks"]
        return [np.flatnonzero(marks[:, end]).tolist() for end in (IN_FIRST_END, IN_OTHER_END)]

    assert marked([row(number) for number in range(4)]) == [[1, 2], [4, 5]]
    assert marked([row(0)] * 4) == [[], []]


def test_a_relation_that_names_its_mentions_is_taught_on_those_alone(encoder):
    document = labelled("Bo Hale saw Lima. Bo Hale was born in Lima.", ("Person", "Bo Hale"), ("City", "Lima"))
    documents = with_complete(
        [replace(document, relations=[Relation(0, 1, "born_in", head_mention=1, tail_mention=1)])]
    )
    (example,) = prepared(documents, documents, encoder=encoder).examples
    assert example.listed_cells().sum((1, 2)).tolist() == [0, 1]


def test_no_name_ends_inside_a_decimal_number(general):
    text = "It scored 83.51 in 2015. 12 teams did."
    tokens = general.vocabulary.tokenizer(text)
    words = zip(tokens.starts[tokens.opens_word], tokens.ends[tokens.closes_word], strict=True)
    assert [text[start:end] for start, end in words][2:7] == ["83.51", "in", "2015", ".", "12"]


def test_words_are_hidden_and_moved_unless_the_same_names_keep_coming_back():
    def numbered(names):
        return with_complete(labelled(f"Item {n} is on {name}.", ("Shelf", name)) for n, name in enumerate(names))

    familiar, novel = (numbered(f"s{n % kinds}x" for n in range(5000)) for kinds in (50, 4000))
    assert [has_familiar_names(own) for own in (familiar, familiar[:500], novel, 2 * novel)] == [True] + 3 * [False]

    def recipe(documents, **settings):
        run = prepared(documents, documents[:1], settings, start="general")
        batch = run.task.collate(range(200), np.random.default_rng(0))
        return run.pace.epochs, run.task.adversary, bool((batch["vectors"] == 0).all(2).any())

    assert recipe(familiar[:200]) == (14, 0.7, True)
    assert recipe(familiar[:200], memorise=True) == (28, 0, False)
