import pytest
from corpus import labelled, make_corpus
from graphs import graph_of

import ontoloom
from ontoloom import Document, Graph
from ontoloom.core.document import Complete
from ontoloom.core.errors import InputError, UsageError
from ontoloom.core.schema import EntityType, RelationType, Schema
from ontoloom.jobs.reviewed import read_reviewed

TEXTS = list(dict.fromkeys(document.text for document in make_corpus(300, seed=7)))


def test_a_correction_is_learned_and_the_rest_is_kept(run, tiny, tiny_folder):
    unseen = [document for document in make_corpus(200, seed=8) if document.text not in TEXTS]
    # The graph has no `lives_in`, so nothing but the model itself remembers that.
    with ontoloom.build([Document(text) for text in TEXTS if "lives" not in text], model=tiny) as graph:
        for fact in list(graph.facts(type=("Person", "married", "Person"))):
            graph.review.decide(fact.head, "married", fact.tail, "retype", to="wed")
    result = run("train", "graph.db", "--from", tiny_folder, "-o", "better", "--set", "batch_tokens=60")
    before, after = (line for line in result.stderr.splitlines() if "held-out passages" in line)
    assert "finds 0 of" in before
    assert "finds 0 of" not in after
    scores = ontoloom.evaluate([document.renamed({"married": "wed"}) for document in unseen], model="better")
    assert min(scores.relations.per_type[name].f1 for name in ("wed", "born_in", "lives_in")) > 80
    assert ontoloom.load("better").manifest.noise == tiny.manifest.noise


def test_finished_sentences_of_another_domain_start_afresh(general):
    graph = graph_of(*(Document(f"Valve V{number} feeds a tank. It was noon.") for number in range(10, 30)))
    for sentence in [own for own in graph.review.sentences(99) if "Valve" in own.text]:
        for span in (0, 9), (18, 22):
            graph.review.mark_mention(sentence.document_uid, span, "Part")
        graph.review.mark_relation(sentence.document_uid, (0, 9), "feeds", (18, 22))
        graph.review.finish(sentence.document_uid, sentence.span)
    data = read_reviewed(graph, general, seed=0)
    assert (len(data.train), len(data.held_out), data.keeps_types) == (17, 3, False)
    for document in data.train + data.held_out:
        assert document.facts() == [(document.text[:9], "feeds", "tank")]
        assert (document.text[-5:], document.complete) == ("tank.", Complete(("Part",), ("feeds",)))


def test_a_long_text_teaches_the_passages_of_its_decisions_under_the_models_names(tiny, tmp_path):
    births = [text for text in TEXTS if "born" in text and "lives" not in text][:12]
    schema = Schema(
        (EntityType("Person"), EntityType("Town", same_as="City")),
        (RelationType("Person", "from", "Town", same_as="born_in"),),
    )
    text = (" The rain did not stop." * 20 + " ").join(births)
    with ontoloom.build([Document(text)], output=tmp_path / "g.db", model=tiny, schema=schema) as graph:
        uid = graph.review.sentences(1)[0].document_uid
        for birth in births:
            start, middle = text.index(birth), birth.index(" was born in ")
            person, city = (start, start + middle), (start + middle + 13, start + len(birth) - 1)
            graph.review.mark_mention(uid, person, "Person")
            graph.review.mark_mention(uid, city, "Town")
            graph.review.mark_relation(uid, person, "from", city, right=False)
        data = read_reviewed(graph, tiny, seed=0)
    assert sorted(document.text for document in data.train + data.held_out) == sorted(births)
    for document in data.train + data.held_out:
        assert [relation.type for relation in document.negatives.relations] == ["born_in"]
        assert {entity.type for entity in document.entities} == {"Person", "City"}


def test_too_few_decisions_or_another_method_are_refused(tmp_path):
    with Graph(tmp_path / "g.db", create=True) as graph:
        graph.add([labelled("Ann Reed ran.", ("Person", "Ann Reed"))], model="m")
    with pytest.raises(InputError, match=r"g\.db has decisions on 0 passages"):
        ontoloom.train(tmp_path / "g.db", output=tmp_path / "m")
    with pytest.raises(UsageError, match="Only joint"):
        ontoloom.train(tmp_path / "g.db", output=tmp_path / "m", method="types")
