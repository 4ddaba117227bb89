"""Learning from a review, with a reviewer simulated from a corpus's labels.

python benchmarks/review.py DATA [queue] [random] [corrections] --work FOLDER [--dev] [--seeds N...]

`queue` and `random` label 300 of SciERC's training sentences from scratch. `corrections` judges `general`'s facts in
Re-DocRED articles, and scores other articles before and after.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from arguments import parser_for
from msgspec.structs import replace

import ontoloom
from ontoloom import Document, Graph
from ontoloom.core.document import Entity, Span
from ontoloom.core.excerpts import is_within
from ontoloom.core.sentences import sentence_spans
from ontoloom.graph.records import Sentence

# The queue is asked again after each page of sentences, and the model is trained again after each round.
ROUNDS, PAGE = (100, 200), 20
ARTICLES, JUDGED = 200, 500


def by_mention(document: Document) -> Document:
    """An entity per mention, for the strict score."""
    places = [(number, at) for number, entity in enumerate(document.entities) for at in range(len(entity.mentions))]
    entities = [Entity(document.entities[n].type, mentions=(document.entities[n].mentions[at],)) for n, at in places]
    relations = [
        replace(
            r, head=places.index((r.head, r.head_mention or 0)), tail=places.index((r.tail, r.tail_mention or 0)),
            head_mention=0, tail_mention=0,
        )
        for r in document.relations
    ]  # fmt: skip
    return replace(document, entities=entities, relations=relations)


def labels_in(document: Document, span: Span) -> tuple[set, set]:
    entities = document.entities
    mentions = {(own, e.type) for e in entities for own in e.mentions if is_within(own, span)}
    relations = {
        (head, r.type, tail, r.symmetric)
        for r in document.relations
        for head, tail in [
            (entities[r.head].mentions[r.head_mention or 0], entities[r.tail].mentions[r.tail_mention or 0])
        ]
        if is_within(head, span) and is_within(tail, span)
    }
    return mentions, relations


def label(graph: Graph, sentence: Sentence, truth: Document) -> None:
    """As a person would: take away what is wrong, add what is missing, and finish."""
    review, uid, span = graph.review, sentence.document_uid, sentence.span
    mentions, relations = labels_in(truth, span)
    for own, kind in sorted(labels_in(graph.document(uid), span)[0] - mentions):
        review.mark_mention(uid, own, kind, right=False)
    for own, kind in sorted(mentions):
        review.mark_mention(uid, own, kind)
    for head, kind, tail, _ in sorted(labels_in(graph.document(uid), span)[1] - relations):
        review.mark_relation(uid, head, kind, tail, right=False)
    for head, kind, tail, symmetric in sorted(relations):
        review.mark_relation(uid, head, kind, tail, symmetric=symmetric)
    review.finish(uid, span)


def random_sentences(graph: Graph, seed: int) -> list[Sentence]:
    uids = [f"{number:016x}" for (number,) in graph.database.execute("SELECT document FROM documents")]
    documents = {uid: graph.document(uid) for uid in uids}
    sentences = [Sentence(uid, d.id, span, "") for uid, d in documents.items() for span in sentence_spans(d.text)]
    return random.Random(seed).sample(sentences, sum(ROUNDS))


def from_scratch(options: argparse.Namespace, way: str, seed: int) -> float:
    truths = {document.id: document for document in ontoloom.read(options.data / "scierc/train.json")}
    path, folder = (options.work / f"{way}-{seed}{suffix}" for suffix in (".db", ".final"))
    if not folder.exists():
        path.unlink(missing_ok=True)
        with ontoloom.build([truth.unlabelled() for truth in truths.values()], output=path) as graph:

            def chosen() -> Iterator[Sentence]:
                for number, size in enumerate(ROUNDS):
                    if number:
                        model = ontoloom.train(graph, output=path.with_suffix(".first"), seed=seed)
                        ontoloom.build(output=path, model=model, rebuild=True).close()
                    for _ in range(size // PAGE):
                        yield from graph.review.sentences(PAGE)

            for sentence in chosen() if way == "queue" else random_sentences(graph, seed):
                label(graph, sentence, truths[sentence.document])
            ontoloom.train(graph, output=folder, seed=seed)
    test = ontoloom.read(options.data / f"scierc/{'dev' if options.dev else 'test'}.json")
    return ontoloom.evaluate(map(by_mention, test), model=folder).relations.f1


def corrections(options: argparse.Namespace, seed: int) -> None:
    articles = list(ontoloom.read(options.data / "redocred/test_revised.json"))
    truths = {document.id: document.renamed(ontoloom.load().manifest.aliases) for document in articles[:ARTICLES]}
    path, folder = (options.work / f"corrections-{seed}{suffix}" for suffix in (".db", ".final"))
    if not folder.exists():
        path.unlink(missing_ok=True)
        with ontoloom.build([truth.unlabelled() for truth in truths.values()], output=path) as graph:
            for fact in graph.review.facts(JUDGED):
                best = fact.statements[0]
                entities, relations = truths[best.document].entities, truths[best.document].relations
                stated = {(r.head, r.tail) for r in relations if r.type == fact.relation}
                stated |= {pair[::-1] for pair in stated if fact.symmetric}
                is_right = any(
                    best.head in entities[h].mentions and best.tail in entities[t].mentions for h, t in stated
                )
                graph.review.decide(fact.head, fact.relation, fact.tail, "accept" if is_right else "reject")
            ontoloom.train(graph, output=folder, seed=seed)
    others = articles[ARTICLES : ARTICLES + 100] if options.dev else articles[ARTICLES + 100 :]
    for model in ("general", folder):
        scores = ontoloom.evaluate(others, model=model)
        found = scores.relations
        figures = scores.mentions.f1, found.precision, found.recall, found.f1
        print(f"{Path(model).name}: mention F1, precision, recall, F1 {', '.join(f'{f:.1f}' for f in figures)}")


def main() -> None:
    parser = parser_for(__doc__, ("queue", "random", "corrections"))
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    for name in options.names:
        if name == "corrections":
            corrections(options, options.seeds[0])
        else:
            scores = [from_scratch(options, name, seed) for seed in options.seeds]
            print(f"{name}: relation F1 {fmean(scores):.1f} ({', '.join(f'{s:.1f}' for s in scores)})", flush=True)


if __name__ == "__main__":
    main()
