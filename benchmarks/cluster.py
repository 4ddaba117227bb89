"""One process against `--ray` on the same cores, a worker that is killed, and the rate of the single store.

python benchmarks/cluster.py DATA [--documents N] [--stored N]

Run it on an idle Linux machine, after `biomed` has been used once, so that no download is timed.
"""

import filecmp
import logging
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path

from arguments import parser_for
from speed import measure, write
from store import command, copies, texts_of

import ontoloom
from ontoloom import Document, Graph
from ontoloom.cli import app
from ontoloom.jobs.cluster.connection import connected
from ontoloom.jobs.cluster.labelling import SHARE_CHARACTERS
from ontoloom.jobs.recipes import recipe_of
from ontoloom.runtime.compiled import usable_cores

MODEL = "biomed"
JOBS = {"extract": "jsonl", "build": "db"}


def arguments(job: str, source: str, name: str, *more: str) -> list[str]:
    return [job, source, "--model", MODEL, "-o", str(Path(source).with_name(f"{name}.{JOBS[job]}")), *more]


def in_this_process(arguments: list[str]) -> float:
    started = time.perf_counter()
    if app(arguments, standalone_mode=False):
        raise SystemExit(f"{arguments[0]} did not read everything, so its time means nothing.")
    return time.perf_counter() - started


def build_with_a_kill(source: str, output: Path, count: int) -> bool:
    """Whether one of this process's workers was at a task, after a third of the documents, to be killed."""
    # Ray brings it along.
    import psutil

    killed = False

    def watch(documents: Iterable[Document]) -> Iterator[Document]:
        nonlocal killed
        for number, document in enumerate(documents):
            for process in psutil.Process().children(recursive=True) if not killed and number >= count // 3 else ():
                if not killed and process.name().startswith("ray::FlatMap"):
                    process.kill()
                    killed = True
            yield document

    ontoloom.build(source, output=output, model=MODEL, ray="auto", watch=watch).close()
    return killed


def is_same_graph(one: Path, other: Path) -> bool:
    def content(path: Path) -> tuple[list[str], bytes]:
        ontoloom.export(path, triples := path.with_suffix(".nt"))
        with Graph(path) as graph:
            return sorted(document.to_json() for document in graph.documents()), triples.read_bytes()

    return content(one) == content(other)


def storing(labelled: list[Document], count: int, work: Path) -> None:
    """What `build` does with each document in its own process, by fifths, since a larger graph is slower."""
    documents = list(islice(copies(labelled, work / "copies"), count))
    path, step = work / "stored.db", -(-len(documents) // 5)
    with Graph(path, create=True) as graph, graph.updating(recipe_of(MODEL, "", None, None, None)) as update:
        for first in range(0, len(documents), step):
            part, started = documents[first : first + step], time.perf_counter()
            for document in update.unknown(part):
                update.store(document)
            update.commit()
            rate = len(part) / (time.perf_counter() - started)
            print(f"Store, up to {first + len(part):,} abstracts: {rate:,.0f} a second", flush=True)
    print(f"Store: {path.stat().st_size / len(documents) / 1000:.1f} kB an abstract")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--documents", type=int, default=6000, help="abstracts to label; BC5CDR's 1,500 are repeated")
    parser.add_argument("--stored", type=int, default=50_000, help="labelled abstracts to store, 100,000 at most")
    options = parser.parse_args()
    abstracts, count, cores = texts_of(options.data, "abstracts"), options.documents, usable_cores()
    # Numbered, since `build` has a model read each text only once.
    texts = [f"{text} ({number})" for number, text in enumerate(islice(cycle(abstracts), count))]
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        source = write(work / "source.jsonl", texts)
        seconds = {
            (job, "with"): [
                measure(command(*arguments(job, source, "one")))[0],
                measure(command(*arguments(job, source, "ray", "--ray", "local")))[0],
            ]
            for job in JOBS
        }
        alone = {job: in_this_process(arguments(job, source, "warm-one")) for job in JOBS}
        with connected("local"):
            # Two shares a core, so that every worker has started and loaded the model.
            first = islice(cycle(abstracts), 2 * cores * SHARE_CHARACTERS * len(texts) // sum(map(len, texts)))
            in_this_process(arguments("extract", write(work / "first.jsonl", [*first]), "warming", "--ray", "auto"))
            for job in JOBS:
                spread = in_this_process(arguments(job, source, "warm-ray", "--ray", "auto"))
                seconds[job, "without"] = [alone[job], spread]
            logging.getLogger("ontoloom").setLevel(logging.WARNING)
            killed = build_with_a_kill(source, work / "killed.db", count)

        print(f"{count:,} abstracts of {sum(len(text.split()) for text in texts) / count:.0f} words, {cores} cores")
        print("| Job | Start-up | One process, abstracts/s a core | With --ray | Share | Seconds |")
        print("|---|---|---|---|---|---|")
        for (job, start), (one, ray) in seconds.items():
            rates = f"{count / one / cores:.1f} | {count / ray / cores:.1f}"
            print(f"| {job} | {start} | {rates} | {one / ray:.0%} | {one:.1f} and {ray:.1f} |")
        kill = "a worker killed" if killed else "NO WORKER KILLED, for too few documents"
        for what, is_same in {
            "Lines": filecmp.cmp(work / "one.jsonl", work / "ray.jsonl", shallow=False),
            "Graph": is_same_graph(work / "one.db", work / "ray.db"),
            f"Graph with {kill}": is_same_graph(work / "one.db", work / "killed.db"),
        }.items():
            print(f"{what}: {'same' if is_same else 'DIFFERENT'}", flush=True)
        print(f"Lines: {(work / 'one.jsonl').stat().st_size / count / 1000:.1f} kB an abstract")
        storing(list(islice(ontoloom.read(work / "one.jsonl"), len(abstracts))), options.stored, work)


if __name__ == "__main__":
    main()
