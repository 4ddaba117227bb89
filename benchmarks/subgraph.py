"""`subgraph` on the union of Text2KGBench's triples, and its memory on a generated graph.

python benchmarks/subgraph.py DATA [domains] [memory] --work FOLDER [--dev]

With --dev, a fifth of the training sentences stand in for the held-out ones, and the model does not see them.
"""

import argparse
import csv
import json
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import fmean

import numpy as np
from arguments import parser_for, run_named
from speed import measure

import ontoloom
from ontoloom import Document

SENTENCES, BATCH = 20, 10_000
FACTS, THINGS, RELATIONS, TYPES = 10_000_000, 2_000_000, 200, 30
HEADER = ("head", "relation", "tail", "head_type", "tail_type")
Sentence = tuple[str, list[tuple[str, ...]]]


def read_split(folder: Path, split: str) -> dict[str, list[Sentence]]:
    """Per domain, each sentence with its facts, typed by the domain's ontology."""
    domains = {}
    for path in sorted((folder / "ontologies").glob("*.json")):
        ontology = json.loads(path.read_text())
        ends = {relation["label"]: (relation["domain"], relation["range"]) for relation in ontology["relations"]}
        lines = (folder / split / f"{ontology['id']}_{split}.jsonl").read_text().splitlines()
        domains[ontology["id"]] = [
            (row["sent"], [(t["sub"], t["rel"], t["obj"], *ends.get(t["rel"], ("", ""))) for t in row["triples"]])
            for row in map(json.loads, lines)
        ]
    return domains


def facts_in(path: Path) -> set[tuple[str, ...]]:
    with path.open(encoding="utf-8", newline="") as file:
        return {tuple(row[:3]) for row in list(csv.reader(file))[1:]}


def domains(options: argparse.Namespace) -> None:
    train, held_out = (read_split(options.data / "text2kgbench", split) for split in ("train", "ground_truth"))
    rows = sorted({fact for split in (train, held_out) for own in split.values() for _, facts in own for fact in facts})
    if options.dev:
        held_out = {name: own[::5] for name, own in train.items()}
    unseen = {text for own in held_out.values() for text, _ in own}
    folder = options.work / ("types-dev" if options.dev else "types")
    if not folder.exists():
        documents = [
            Document(text, relation_types=sorted({(f[3] or "Thing", f[1], f[4] or "Thing") for f in facts}))
            for own in train.values()
            for text, facts in own
            if text not in unseen
        ]
        ontoloom.train(documents, output=folder)
    print("| Graph | Schema from | Near | Facts of the sentences kept | Share of the graph |\n" + "|---" * 5 + "|")
    for kind, width in ("typed", 5), ("untyped", 3):
        kg, part = options.work / f"{kind}.csv", options.work / "part.csv"
        with kg.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(dict.fromkeys(row[:width] for row in [HEADER, *rows]))
        size = len(facts_in(kg))
        for model, near in ((model, near) for model in (ontoloom.load(folder), None) for near in (False, True)):
            figures = []
            for own in held_out.values():
                drawn = random.Random(0).sample(own, min(SENTENCES, len(own)))
                ontoloom.subgraph(kg, [Document(text) for text, _ in drawn], output=part, model=model, near=near)
                wanted, kept = {fact[:3] for _, facts in drawn for fact in facts}, facts_in(part)
                figures.append((len(wanted & kept) / len(wanted), len(kept) / size))
            means = " | ".join(f"{100 * fmean(column):.1f}%" for column in zip(*figures, strict=True))
            print(
                f"| {kind} | {'names and model' if model else 'names'} | {'yes' if near else 'no'} | {means} |",
                flush=True,
            )


def memory(options: argparse.Namespace) -> None:
    """A table, and N-Triples in which every thing has a label and a type as well."""
    questions = options.work / "questions.txt"
    questions.write_text("\n".join(f"How does item {h} stand to item {t}?" for h, _, t in islice(numbers(), SENTENCES)))
    for suffix in ("csv", "nt"):
        if not (kg := options.work / f"huge.{suffix}").exists():
            with kg.open("w") as file:
                file.writelines(table() if suffix == "csv" else triples())
        command = ["subgraph", str(kg), "--about", str(questions), "-o", str(options.work / f"part.{suffix}")]
        seconds, peak = measure(["-m", "ontoloom", *command])
        print(f"{FACTS:,} facts, {kg.stat().st_size >> 20:,} MB as .{suffix}: {seconds:.0f} s, {peak:,.0f} MB.")


def numbers() -> Iterator[list[int]]:
    """In small batches, since a process's peak memory starts from its parent's."""
    chance = np.random.default_rng(0)
    for _ in range(FACTS // BATCH):
        yield from chance.integers((THINGS, RELATIONS, THINGS), size=(BATCH, 3)).tolist()


def table() -> Iterator[str]:
    yield ",".join(HEADER) + "\n"
    for head, relation, tail in numbers():
        yield f"item {head},link {relation},item {tail},Kind {head % TYPES},Kind {tail % TYPES}\n"


def triples() -> Iterator[str]:
    for thing in range(THINGS):
        yield f'<urn:x:{thing}> <http://www.w3.org/2000/01/rdf-schema#label> "item {thing}" .\n'
        yield f"<urn:x:{thing}> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <urn:x:kind{thing % TYPES}> .\n"
    for head, relation, tail in numbers():
        yield f"<urn:x:{head}> <urn:x:link{relation}> <urn:x:{tail}> .\n"


BENCHMARKS = {"domains": domains, "memory": memory}


def main() -> None:
    parser = parser_for(__doc__, BENCHMARKS)
    parser.add_argument("--dev", action="store_true")
    run_named(parser, BENCHMARKS)


if __name__ == "__main__":
    main()
