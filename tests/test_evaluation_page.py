"""`evaluate --report`: the kinds of mistake, the curves, and the page in a real browser."""

import dataclasses
import json
import re
from collections import Counter

import pytest
import torch
from browsing import chromium
from corpus import TINY_SETTINGS, coarse, labelled, make_corpus, write_lines
from msgspec.structs import replace

import ontoloom
from ontoloom import Document
from ontoloom.core.document import Complete, Entity, Relation, TypeEvidence
from ontoloom.metrics.confusion import confusion
from ontoloom.metrics.edges import EdgeComparison
from ontoloom.metrics.matching import Comparison
from ontoloom.metrics.mistakes import Fault, Subject
from ontoloom.report.evaluation import MATRIX_TYPES, Section
from ontoloom.report.evaluation_charts import learning_charts
from ontoloom.report.evaluation_errors import misses, surest_wrong
from ontoloom.training.loop import Checkpoint, Task, fit
from ontoloom.training.settings import Schedule

MARKUP = '</title></svg>"><img src=x onerror="document.title=1">'
TEXT = "Ann met Bo in New Delhi, and Cy in Oslo."
NAMES = [("Person", "Ann"), ("Person", "Bo"), ("City", "New Delhi"), ("Person", "Cy"), ("City", "Oslo")]
TRUTH = replace(
    labelled(TEXT, *NAMES, relations=[(0, 1, "met"), (0, 3, "met"), (1, 2, "in"), (3, 4, "in"), (0, 4, "in")]),
    complete=Complete(("Person", "City"), ("met", "in", "left")),
)


def relations(truth, guess, eager=None):
    return Subject.of_relations(Comparison([truth], [guess]), [truth], [guess], Comparison([truth], [eager or guess]))


def marked(error):
    return [(piece.text, *piece.roles) for piece in error.pieces if piece.roles]


def test_each_kind_of_mistake_in_mentions_has_its_cells():
    guess = labelled(TEXT, ("Person", "Ann"), ("City", "Bo"), ("City", "Delhi"), ("Person", "met"), ("City", "Oslo"))
    subject = Subject.of_mentions(Comparison([TRUTH], [guess]), [TRUTH], [guess])
    assert confusion(subject, {"Person", "City"}) == {
        ("Person", "Person"): 1,
        ("City", "City"): 1,
        ("Person", "City"): 1,
        ("City", Fault.BOUNDS): 1,
        (Fault.BOUNDS, "City"): 1,
        ("Person", Fault.MISSED): 1,
        (Fault.SPURIOUS, "Person"): 1,
    }
    (bounds,) = (error for error in surest_wrong(subject) if error.fault is Fault.BOUNDS)
    assert marked(bounds) == [("New ", "label"), ("Delhi", "head", "label")]


def test_wrong_relations_are_told_apart_and_the_surest_lead():
    names = [*NAMES[:2], ("City", "Delhi"), *NAMES[3:]]
    claims = [(0, 1, "met", 0.99), (0, 1, "met", 0.5), (3, 0, "met", 0.9), (1, 2, "in", 0.8), (3, 4, "left", 0.7)]
    guess = labelled(TEXT, *names, relations=[*claims, (1, 3, "met", 0.6)])
    eager = labelled(TEXT, *names, relations=[*claims, (0, 4, "in", 0.2)])
    subject = relations(TRUTH, guess, eager)
    errors = surest_wrong(subject)
    assert [error.fault for error in errors] == [
        Fault.REVERSED,
        Fault.BOUNDS,
        Fault.TYPE,
        Fault.SPURIOUS,
        Fault.REPEATED,
    ]
    assert marked(errors[0]) == [("Ann", "tail"), ("Cy", "head")]
    assert [(marked(miss), miss.score) for miss in misses(subject)] == [([("Ann", "head"), ("Oslo", "tail")], 0.2)]


def test_rows_and_columns_add_up_to_the_scores_with_many_types_folded():
    kinds = [f"r{number}" for number in range(96)]
    truth = labelled(TEXT, *NAMES, relations=[(n % 4, 4, kind) for n, kind in enumerate(kinds)])
    guess = labelled(TEXT, *NAMES, relations=[(n % 3, 4, kind, 0.9) for n, kind in enumerate(kinds[:80])])
    section = Section.of(relations(truth, guess))
    assert (len(section.matrix.types), len(section.whole.types)) == (MATRIX_TYPES + 1, 96)
    for kind, score in section.per_type.items():
        assert (section.whole.labelled(kind), section.whole.predicted(kind)) == (score.labelled, score.predicted)
        assert section.whole.cells[kind, kind] == score.right
    assert sum(map(section.matrix.labelled, section.matrix.types)) == 96
    assert sum(map(section.matrix.predicted, section.matrix.types)) == 80


def test_ends_far_apart_are_both_shown_and_an_end_without_offsets_is_named():
    text = "Ann " + "word " * 500 + "Oslo"
    truth = labelled(
        text, ("Person", "Ann"), ("City", "Oslo"), ("City", "Lima"), relations=[(0, 1, "in"), (0, 2, "to")]
    )
    far, absent = misses(relations(truth, Document(text, entities=[], relations=[])))
    assert marked(far) == [("Ann", "head"), ("Oslo", "tail")]
    assert len("".join(piece.text for piece in far.pieces)) < 300
    assert (marked(absent), absent.labelled.tail) == ([("Ann", "head")], "Lima")


def test_relation_types_have_their_own_mistakes_and_passages():
    truth = Document(TEXT, relation_types=[("A", "r", "B"), ("A", "s", "C")], complete=Complete((), ("r", "s", "t")))
    evidence = TypeEvidence(("B", "r", "A"), 0.9, (0, 10)), TypeEvidence(("A", "t", "C"), 0.8, (0, 10))
    guess = Document(TEXT, type_evidence=evidence)
    comparison = EdgeComparison([truth], [guess], ())
    errors = surest_wrong(Subject.of_edges(comparison, [truth], [guess], comparison))
    assert [(error.fault, error.labelled.type) for error in errors] == [(Fault.REVERSED, "r"), (Fault.TYPE, "s")]
    assert errors[0].pieces[0].text.startswith("Ann met Bo")


@pytest.mark.parametrize("kind", ["joint", "given", "joint on relation types", "types"])
def test_a_report_leaves_the_scores_as_they_are(kind, tiny, coarse_folder, tmp_path):
    model = coarse_folder("types") if kind == "types" else tiny.configured(relation_threshold=0.995)
    data = coarse(make_corpus(20, seed=1)) if "types" in kind else make_corpus(20, seed=1)
    options = {"model": model, "given_entities": kind == "given"}
    scores = ontoloom.evaluate(data, report=tmp_path / "page.html", **options)
    assert scores == ontoloom.evaluate(data, **options)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    sections = {"joint": ["mentions", "relations"], "given": ["relations"]}.get(kind, ["relation-types"])
    assert re.findall(r'<section id="(.*?)"', page) == [*sections, "threshold", "learning"]
    own = scores.relation_types if "types" in kind else scores.relations
    assert re.search(rf'class="own"><td>[\d.]+</td><td>{own.precision:.1f}</td><td>{own.recall:.1f}</td>', page)


def test_the_curve_reaches_below_the_models_threshold(tiny, tmp_path):
    data, page = make_corpus(20, seed=1), tmp_path / "page.html"
    assert not ontoloom.evaluate(
        data, model=tiny.configured(relation_threshold=1.0 - 1e-9), report=page
    ).relations.right
    half = ontoloom.evaluate(data, model=tiny.configured(relation_threshold=0.5)).relations
    assert half.right
    assert f"Threshold 0.5: precision {half.precision:.1f}, recall {half.recall:.1f}" in page.read_text("utf-8")


def test_only_a_report_is_replaced_and_that_is_checked_first(run, tiny_folder, tmp_path):
    (tmp_path / "mine.html").write_text("mine")
    for page in ("mine.html", "mine.html/page.html", "."):
        assert run("evaluate", "absent.jsonl", "--model", "absent", "--report", page).exit_code == 2
    assert (tmp_path / "mine.html").read_text() == "mine"
    foreign = Document("Der Hund läuft über die Straße und sucht seinen kleinen Ball.", entities=[], relations=[])
    for documents in ([foreign, *make_corpus(3)], make_corpus(5)):
        data = write_lines(tmp_path / "data.jsonl", documents)
        result = run("evaluate", data, "--model", tiny_folder, "--json", "--report", "new/page.html")
        assert json.loads(result.stdout)["documents"] == len(documents)
        assert result.stderr.count("were not read") == (foreign in documents)
        assert f"on {len(documents)} documents from data.jsonl" in (tmp_path / "new/page.html").read_text("utf-8")


def test_the_manifest_has_the_learning_curve_and_the_card_does_not(tiny, tiny_folder):
    loss, dev = learning_charts(tiny.manifest.training)
    assert [point.x for point in loss.points] == list(range(1, TINY_SETTINGS["epochs"] + 1))
    assert loss.points[-1].y < loss.points[0].y
    assert (dev.marked.x, dev.marked.y) == (tiny.manifest.training["best_epoch"], max(p.y for p in dev.points))
    assert "curve" not in (tiny_folder / "README.md").read_text("utf-8")


@pytest.mark.parametrize("training", [{}, {"curve": [{"epoch": 1, "loss": MARKUP}]}])
def test_a_model_without_a_curve_says_so(training, tiny, tmp_path):
    model = dataclasses.replace(tiny, manifest=replace(tiny.manifest, training=training))
    ontoloom.evaluate([labelled(TEXT, *NAMES)], model=model, report=tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "holds no learning curve" in page
    assert "labels no relations" in page


class Squares(torch.nn.Linear):
    def forward(self, batch):
        return super().forward(batch["x"]).square().mean()


def test_a_run_that_is_resumed_within_an_epoch_has_the_same_curve(tmp_path):
    steps = Counter()

    def collate(examples, random):
        return {"x": random.random((len(examples), 4), dtype="float32")}

    def curve(name, on_step):
        torch.manual_seed(0)
        network = Squares(4, 1)
        task = Task(network, network, [10] * 6, collate, lambda: 50.0)
        return fit(task, Schedule(2, 20, 1e-2, 0), Checkpoint(tmp_path / name, "run", 0), on_step)["curve"]

    def interrupt(done, total):
        if done == total - 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        curve("broken", interrupt)
    resumed = curve("broken", lambda *_: steps.update(["resumed"]))
    assert resumed == curve("whole", lambda *_: steps.update(["whole"]))
    assert steps == {"resumed": 1, "whole": 6}


def test_in_a_browser_names_stay_text_and_nothing_is_fetched(tiny, tmp_path):
    text = f"😀 {MARKUP} saw Oslo."
    entities = [
        Entity(MARKUP, MARKUP, ((2, 2 + len(MARKUP)),)),
        Entity("City", "Oslo", ((len(text) - 5, len(text) - 1),)),
    ]
    hostile = Document(text, MARKUP, entities, [Relation(0, 1, MARKUP)])
    path = tmp_path / "page.html"
    scores = ontoloom.evaluate([hostile, *make_corpus(8)], model=dataclasses.replace(tiny, name=MARKUP), report=path)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 390, "height": 800})
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.goto(path.as_uri())
        assert page.title() == f"Evaluation of {MARKUP} · Ontoloom"
        assert page.locator("img").count() == 0
        miss = page.locator("#relations .missed article", has_text="😀")
        assert miss.locator("mark").all_text_contents() == [MARKUP, "Oslo"]
        assert page.locator(".tile b").all_text_contents()[:2] == [
            f"{scores.mentions.f1:.1f}",
            f"{scores.relations.f1:.1f}",
        ]
        assert page.locator("svg circle.marked").count() == 4
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert (requests, complaints) == ([page.url], [])
