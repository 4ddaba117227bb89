import json
import random

import numpy as np
import pytest
from corpus import make_corpus, write_lines
from msgspec.structs import replace

import ontoloom
from ontoloom.core.document import with_complete
from ontoloom.core.errors import UsageError
from ontoloom.methods.common.calibration import Calibration, Scale
from ontoloom.metrics.scores import Verdict
from ontoloom.training.calibration import Dev
from ontoloom.training.scales import fitted_scale, precisions

TEXT = (
    "Marie Curie was born in Warsaw, Poland, in 1867. She studied at the University of Paris, where she met "
    "Pierre Curie. In 1903 they shared the Nobel Prize in Physics with Henri Becquerel, a French engineer."
)


def verdicts(scale, count=4000, seed=0):
    random = np.random.default_rng(seed)
    scores = (1 / (1 + np.exp(-random.normal(1, 3, count)))).tolist()
    return [Verdict("r", score, random.random() < scale.chance(score)) for score in scores]


@pytest.mark.parametrize("true", [Scale(), Scale(0.35, -1.2), Scale(1.8, 0.7)])
def test_the_scale_behind_some_verdicts_is_recovered(true):
    found = fitted_scale(verdicts(true))
    assert (found.slope, found.shift) == pytest.approx((true.slope, true.shift), abs=0.15)
    assert found.chance(found.score(0.6)) == pytest.approx(0.6)


def test_without_evidence_a_scale_changes_nothing_and_it_never_turns_the_order_round():
    assert fitted_scale([]) == Scale()
    assert fitted_scale(verdicts(Scale(-1, 0))).slope > 0


def test_a_threshold_gives_its_precision_on_other_facts():
    calibration, others = Calibration(precisions=precisions(verdicts(Scale()))), verdicts(Scale(), seed=1)
    for wanted in (0.8, 0.9, 0.97):
        threshold = calibration.threshold_for(wanted)
        assert np.mean([v.right for v in others if v.score >= threshold]) == pytest.approx(wanted, abs=0.02)


def test_a_sure_network_scores_as_often_as_dev_agrees_with_it(tiny):
    chance = random.Random(0)
    dev = [replace(d, relations=[r for r in d.relations if chance.random() < 0.6]) for d in make_corpus(400, seed=2)]
    plain = tiny.configured(calibration=Calibration())
    model = Dev(with_complete(dev)).calibrated(plain, recall_weight=1)

    def mean_score(own, **options):
        return np.mean([r.score for document in own.stream(dev, **options) for r in document.relations])

    assert mean_score(plain) > 0.8
    assert mean_score(model) == pytest.approx(0.6, abs=0.08)
    assert mean_score(model, given_entities=True) == pytest.approx(0.6, abs=0.08)
    with pytest.raises(UsageError, match=r"0\.[567]\d* at most"):
        model.at_precision(0.95)


def test_labels_that_may_be_incomplete_calibrate_nothing(tiny):
    dev = Dev(with_complete(make_corpus(200, seed=2)), completeness=0.5, is_weak=True)
    model = dev.calibrated(tiny.configured(calibration=Calibration()), recall_weight=1)
    with pytest.raises(UsageError, match="has not been measured"):
        model.at_precision(0.8)


def test_more_precision_keeps_the_surer_facts(run, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)

    def scores(precision):
        line = run("extract", "a.txt", "--precision", precision).stdout
        return sorted((relation["score"] for relation in json.loads(line)["relations"]), reverse=True)

    many, few = scores(0.5), scores(0.9)
    assert 0 < len(few) < len(many)
    assert few == many[: len(few)]


@pytest.mark.parametrize("command", ["extract", "build", "evaluate", "serve"])
def test_a_percentage_is_not_taken_for_a_share(run, tmp_path, command):
    inputs = [] if command == "serve" else [write_lines(tmp_path / "a.jsonl", make_corpus(3))]
    result = run(command, *inputs, "--model", "general", "--precision", 90, *["--port", 0] * (command == "serve"))
    assert (result.exit_code, "such as 0.9" in result.stderr) == (2, True)


def test_a_graph_takes_surer_facts_than_extract_and_keeps_to_one_precision(general, tmp_path):
    def built(*texts, **options):
        with ontoloom.build(*texts, output=tmp_path / "g.db", **options) as graph:
            return graph.counts().facts

    documents = [ontoloom.Document(TEXT, "a")]
    usual = built(documents)
    assert 0 < usual < len(general.extract(TEXT).facts())
    with pytest.raises(UsageError, match="the usual precision"):
        built([ontoloom.Document("Nothing.", "b")], precision=0.5)
    assert built(precision=0.5, rebuild=True) > usual
