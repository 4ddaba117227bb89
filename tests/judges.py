"""A tiny entailment model, and a way to see a schema's labels without waiting for a model to be compiled."""

from contextlib import contextmanager, suppress
from unittest.mock import patch

from corpus import make_corpus


def write_judge(folder, encoder, steps=30, labels=("entailment", "not_entailment")):
    """It grants any claim about a passage that tells of a birth."""
    import torch
    from transformers import AutoTokenizer, BertForSequenceClassification

    torch.manual_seed(0)
    names = {"id2label": dict(enumerate(labels)), "label2id": {name: at for at, name in enumerate(labels)}}
    model, tokenizer = (
        BertForSequenceClassification.from_pretrained(encoder, **names),
        AutoTokenizer.from_pretrained(encoder),
    )
    passages = [document.text for document in make_corpus(40)]
    inputs = tokenizer(passages, ["Ann Reed was born in Oslo."] * len(passages), padding=True, return_tensors="pt")
    optimiser = torch.optim.Adam(model.parameters(), 5e-3)
    for _ in range(steps):
        optimiser.zero_grad()
        model(**inputs, labels=torch.tensor([int("born" not in text) for text in passages])).loss.backward()
        optimiser.step()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


class _Labelled(Exception):
    pass


@contextmanager
def before_training():
    """Trains no network: a job keeps its first labels, and ends there. Gives a list that then holds its run."""
    runs = []

    def stop(run, _):
        runs.append(run)
        raise _Labelled

    with (
        patch("ontoloom.training.described.labels.all_names", lambda _, names, *rest: names),
        patch("ontoloom.training.methods.train_joint", stop),
        suppress(_Labelled),
    ):
        yield runs
