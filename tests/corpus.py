"""A generated corpus, and an encoder small enough to learn it in seconds."""

import random
import re
import string
from pathlib import Path

from ontoloom import Document, KnowledgeGraph
from ontoloom.core.document import Entity, Relation
from ontoloom.core.edges import edges_of

PEOPLE = [f"{given} {family}" for given in ("Ann", "Bo", "Cy", "Di") for family in ("Reed", "Hale", "Moss")]
CITIES = ["Oslo", "Lima", "Cairo", "Quito", "Hanoi", "New Delhi"]
TINY_SETTINGS = {"epochs": 14, "batch_tokens": 200}

# Each wording with its relations, as (head, type, tail) over the places in it.
WORDINGS = {
    "{p} was born in {c}.": [("p", "born_in", "c")],
    "{p} was born in {c} and lives there.": [("p", "born_in", "c"), ("p", "lives_in", "c")],
    "{p} is a painter. The painter lives in {c}.": [("p", "lives_in", "c")],
    "{p} married {q}.": [("p", "married", "q")],
    "{p} never saw {c}.": [],
    "{p} never saw {q}.": [],
    "The rain did not stop.": [],
}


def make_corpus(size, seed=0):
    chance = random.Random(seed)
    documents = []
    for number in range(size):
        wording = chance.choice(list(WORDINGS))
        names = dict(zip("pq", chance.sample(PEOPLE, 2), strict=True), c=chance.choice(CITIES))
        text, places = wording.format(**names), re.findall(r"\{(\w)\}", wording)
        entities = [
            Entity("City" if place == "c" else "Person", names[place], (re.search(names[place], text).span(),))
            for place in places
        ]
        relations = [
            Relation(places.index(head), places.index(tail), kind, symmetric=kind == "married")
            for head, kind, tail in WORDINGS[wording]
        ]
        documents.append(Document(text, f"d{number}", entities, relations))
    return documents


def coarse(documents):
    return [Document(d.text, d.id, relation_types=edges_of(d), symmetric=("married",)) for d in documents]


def prepared(train, dev, settings=None, **options):
    """A `joint` run before its first step."""
    from ontoloom.training.joint import prepare
    from ontoloom.training.run import Run
    from ontoloom.training.settings import JointSettings

    return prepare(Run(train, dev, Path("unused"), **options), JointSettings(**settings or {}))


def knowledge(folder, text, name="kg.csv"):
    (folder / name).write_text(text, encoding="utf-8")
    return KnowledgeGraph(folder / name)


def labelled(text, *entities, relations=None):
    """Each entity is a type and its spellings."""
    found = [
        Entity(kind, names[0], tuple(sorted(m.span() for name in names for m in re.finditer(re.escape(name), text))))
        for kind, *names in entities
    ]
    return Document(text, entities=found, relations=relations and [Relation(*relation) for relation in relations])


def write_lines(path, documents):
    path.write_text("".join(document.to_json() + "\n" for document in documents), encoding="utf-8")
    return path


def write_encoder(folder):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = sorted(set(re.findall(r"\w\w+", " ".join([*PEOPLE, *CITIES, *WORDINGS]).lower())))
    letters = [*string.ascii_lowercase, *string.digits]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *letters, *words]
    tokens += [f"##{letter}" for letter in letters]
    BertTokenizer({token: index for index, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=64,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=128,
    )
    BertModel(config).save_pretrained(folder)
    return str(folder)
