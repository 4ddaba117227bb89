"""The graph's file at scale: updates, exports, and builds that are killed.

python benchmarks/store.py DATA [storing] [large] [kills] --work FOLDER

`large` keeps a graph of 100,000 abstracts in the work folder, which takes about 3 GB.
"""

import argparse
import filecmp
import os
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from arguments import parser_for, run_named
from msgspec.structs import replace
from speed import WORKLOADS, measure, write

import ontoloom
from ontoloom import Document, Graph
from ontoloom.graph.database import number_of
from ontoloom.jobs.recipes import recipe_of

DOCUMENTS, ADDED, KILLS, INSTALMENTS, RUNS = 100_000, 10, 50, 10, 3
# Most names in a corpus are rare, and a few stand in a large share of its documents.
RENAMED_SHARE = 0.7


def command(*arguments: object) -> list[str]:
    return ["-m", "ontoloom", *map(str, arguments)]


def texts_of(data: Path, workload: str) -> list[str]:
    return [document.text for document in ontoloom.read(*sorted(data.glob(WORKLOADS[workload][1])))]


def storing(options: argparse.Namespace) -> None:
    """Whole processes, taken in turns; the best of each."""
    for workload in ("abstracts", "sentences"):
        texts = list(dict.fromkeys(texts_of(options.data, workload)))
        source, graph = write(options.work / "texts.jsonl", texts), options.work / "stored.db"
        both = []
        for _ in range(RUNS):
            graph.unlink(missing_ok=True)
            jobs = ("extract", source), ("build", source, "-o", graph)
            both.append([measure(command(*job, "--model", WORKLOADS[workload][0]))[0] for job in jobs])
        extract, build = map(min, zip(*both, strict=True))
        print(f"{len(texts):,} {workload}: extract {extract:.1f} s, build {build:.1f} s, {build / extract - 1:+.0%}")


def copies(labelled: list[Document], folder: Path) -> Iterator[Document]:
    """Each as a file of its own. Its labels stand for what the model would find, had it the hours to read them all."""
    for number, document in enumerate(islice(cycle(labelled), DOCUMENTS)):
        turn, path = number // len(labelled), folder / f"{number // 1000}/{number}.txt"
        entities = [
            replace(e, name=f"{e.name} {turn}") if number_of(e.name) % 100 < 100 * RENAMED_SHARE else e
            for e in document.entities
        ]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text := f"{document.text} ({turn})", encoding="utf-8")
        yield replace(document, id=str(path), source=str(path), text=text, entities=entities)


def fill(path: Path, folder: Path, data: Path) -> None:
    model = ontoloom.load("biomed")
    labelled = list(model.stream(texts_of(data, "abstracts")))
    with (
        Graph(path, create=True) as graph,
        graph.updating(recipe_of("biomed", model.digest, None, None, None)) as update,
    ):
        for document in copies(labelled, folder):
            update.store(document)


def large(options: argparse.Namespace) -> None:
    path, folder = options.work / "large.db", options.work / "large"
    build = ("build", "-o", path, "--model", "biomed")
    if not path.exists():
        # Apart, since a process's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(fill, path, folder, options.data).result()
        measure(command(*build, folder))
        os.sync()
    with Graph(path) as graph:
        counts = graph.counts()
    print(f"{counts}, {path.stat().st_size >> 20:,} MB")

    fresh = iter([document.text for document in ontoloom.read(options.data / "biored/Train.PubTator")])
    for way in ("named alone", "with the whole folder"):
        new = folder / f"new-{time.time_ns()}"
        new.mkdir()
        for number, text in enumerate(islice(fresh, ADDED)):
            (new / f"{number}.txt").write_text(f"{text} ({new.name})", encoding="utf-8")
        seconds, peak = measure(command(*build, new if way == "named alone" else folder))
        print(f"Adding {ADDED} abstracts, {way}: {seconds:.1f} s, {peak:.0f} MB", flush=True)
    output = options.work / "large.nt"
    seconds, peak = measure(command("export", path, "-o", output))
    size = output.stat().st_size >> 20
    print(f"N-Triples: {counts.facts / seconds:,.0f} facts/s, {peak:.0f} MB of memory, a file of {size:,} MB")
    output.unlink()


def kills(options: argparse.Namespace) -> None:
    work, chance = options.work / "kills", random.Random(0)
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    lines = [Document(text, str(n)).to_json() + "\n" for n, text in enumerate(texts_of(options.data, "abstracts"))]

    def build(name: str, own: list[str], part: object = "") -> list[str]:
        if not (source := work / f"{name}{part}.jsonl").exists():
            source.write_text("".join(own), encoding="utf-8")
        return command("build", source, "-o", work / f"{name}.db", "--model", "biomed")

    seconds, _ = measure(build("once", lines))
    measure(build("shuffled", chance.sample(lines, len(lines))))
    for part in range(INSTALMENTS):
        measure(build("instalments", lines[part::INSTALMENTS], part))
    killed, stored = 0, set()
    while killed < KILLS:
        process = subprocess.Popen([sys.executable, *build("killed", lines)], stderr=subprocess.DEVNULL)
        time.sleep(chance.uniform(0, 1.5 + seconds / 10))
        process.kill()
        killed += process.wait() < 0
        if (work / "killed.db").exists():
            with Graph(work / "killed.db") as graph:
                stored.add(graph.counts().documents)
    measure(build("killed", lines))
    print(f"{KILLS} kills left the graph with {len(stored)} different numbers of its {len(lines):,} documents")
    for name in ("once", "shuffled", "instalments", "killed"):
        measure(command("export", work / f"{name}.db", "-o", work / f"{name}.nt"))
        print(f"{name}: {'same' if filecmp.cmp(work / 'once.nt', work / f'{name}.nt', False) else 'DIFFERENT'}")


BENCHMARKS = {"storing": storing, "large": large, "kills": kills}


def main() -> None:
    run_named(parser_for(__doc__, BENCHMARKS), BENCHMARKS)


if __name__ == "__main__":
    main()
