"""Triples from attention on CoNLL04, by a model that was trained on relation types alone.

python benchmarks/attention.py DATA --work DIR [--method NAME] [--split dev]

Dev's relations choose the attention head, and nothing else. All rows use the same predicted relation types.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from arguments import parser_for

import ontoloom
from ontoloom.core.document import Document
from ontoloom.core.edges import edges_of
from ontoloom.methods.coarse.config import Grounding
from ontoloom.methods.coarse.triples import Link, Scene, links, pair_shares, with_links
from ontoloom.metrics.overlap import overlap_scores
from ontoloom.training.grounding import scenes_of, with_best_head


def nearest_two(scene: Scene) -> Iterator[Link]:
    """The two noun chunks with the least text between them."""
    pairs = [(one, other) for one, other in pairwise(scene.candidates) if one.name != other.name]
    for found in scene.types if pairs else ():
        yield Link(*min(pairs, key=lambda pair: pair[1].span[0] - pair[0].span[1]), found.type, found.score)


def by_affinities(scene: Scene, grounding: Grounding) -> Iterator[Link]:
    """With no attention: the chunks that suit the types, close together."""
    places = np.arange(len(scene.candidates))
    nearness = np.abs(places[:, None] - places).clip(1) ** -0.5
    for found in scene.types:
        shares = pair_shares(scene.candidates, found._replace(weights=np.ones_like(found.weights)), grounding)
        if shares.any():
            head, tail = divmod(int((shares * nearness).argmax()), len(shares))
            yield Link(scene.candidates[head], scene.candidates[tail], found.type, found.score)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--work", type=Path, required=True, metavar="DIR", help="keeps the model")
    parser.add_argument("--method", default="types", choices=("types", "seq2seq", "rnn"))
    parser.add_argument("--split", default="test", choices=("dev", "test"))
    options = parser.parse_args()
    train, dev, scored = (
        list(ontoloom.read(options.data / f"conll04/{split}_triples.json")) for split in ("train", "dev", options.split)
    )
    if not (folder := options.work / f"conll04-{options.method}").exists():
        coarse = [Document(document.text, relation_types=edges_of(document)) for document in train]
        ontoloom.train(coarse, dev=dev, output=folder, method=options.method)
    model = ontoloom.load(folder)
    own_grounding = model.manifest.config.grounding
    published = with_best_head(Grounding(None, {}), dev, scenes_of(model, dev))
    ways: dict[str, Callable[[Scene], Iterator[Link]]] = {
        "The nearest two noun chunks": nearest_two,
        "Attention, as in the appendix": partial(links, grounding=published),
        "Type affinities and nearness": partial(by_affinities, grounding=own_grounding),
        "Attention and type affinities, as `extract` does": partial(links, grounding=own_grounding),
    }
    found = scenes_of(model, scored)
    print("| Ends chosen by | Entity accuracy | Triple accuracy | Triples |\n|---|---|---|---|")
    for name, way in ways.items():
        predicted = (
            with_links(document, (link for scene in own for link in way(scene)))
            for document, own in zip(scored, found, strict=True)
        )
        scores = overlap_scores(scored, predicted)
        print(f"| {name} | {scores.entities:.1f} | {scores.triples:.1f} | {scores.predicted} |")


if __name__ == "__main__":
    main()
