"""How near Ontoloom comes to what the machine allows, and how its costs grow.

python benchmarks/limits.py DATA [start] [growth] [network] [training]

Run it on an idle Linux machine, after each starter has been used once.
"""

import dataclasses
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice, product
from pathlib import Path
from statistics import median

import numpy as np
from arguments import parser_for
from speed import WORKLOADS, measure, texts_of, write

import ontoloom
from ontoloom.models.model import Model
from ontoloom.runtime.compiled import CompiledGraph, Graph

STARTS = 9
TRAINING = {"sentences": "conll04/train_triples.json", "abstracts": "scierc/train.json"}


def extracted(texts: list[str], work: Path) -> tuple[float, float]:
    return measure(["-m", "ontoloom", "extract", write(work / "texts.jsonl", texts)])


def start(data: Path, work: Path) -> None:
    sentences = [document.text for document in ontoloom.read(data / "nyt11/test.json")]
    print(f"--help: {median(measure(['-m', 'ontoloom', '--help'])[0] for _ in range(STARTS)):.2f} s")
    print(f"extract, one sentence: {median(extracted([text], work)[0] for text in sentences[:STARTS]):.2f} s")
    model, seconds = ontoloom.load(), []
    for text in texts_of(data, "sentences")[:2000] + sentences:
        started = time.perf_counter()
        model.extract(text)
        seconds.append((len(text.split()), time.perf_counter() - started))
    for words in (10, 20, 40):
        own = median(taken for count, taken in seconds if abs(count - words) <= 2)
        print(f"Python, one text of about {words} words: {1000 * own:.1f} ms")


def directory(people: int) -> str:
    """A list with an entity in every few words, and no two people alike."""
    syllables = ["".join(letters) for letters in product("bdklmnrstv", "aeio", "lnr")]
    names = (f"{one.title()}{other}son" for one, other in product(syllables, repeat=2))
    given = cycle(["Anna", "Peter", "Maria", "John", "Laura", "David", "Sofia"])
    return ", ".join(f"{first} {last}" for first, last in islice(zip(given, names, strict=False), people)) + "."


def growth(data: Path, work: Path) -> None:
    """The start is taken off each time, as it would hide growth."""
    sentences, articles = texts_of(data, "sentences"), "\n\n".join(texts_of(data, "book"))
    np.random.default_rng(0).shuffle(sentences)
    inputs = {
        "2,000 and 20,000 documents": [list(islice(cycle(sentences), count)) for count in (2000, 20_000)],
        "A document of 1 and of 10 MB": [[(articles * 10)[:size]] for size in (10**6, 10**7)],
        "A list of 1,250 and of 12,500 names": [[directory(people)] for people in (1250, 12_500)],
    }
    idle = median(extracted(["Hello."], work)[0] for _ in range(3))
    print("| Input | Microseconds a word | Growth | Peak MB |\n|---|---|---|---|")
    for name, sizes in inputs.items():
        seconds, peaks = zip(*(extracted(texts, work) for texts in sizes), strict=True)
        words = [sum(len(text.split()) for text in texts) for texts in sizes]
        small, large = (1e6 * (taken - idle) / count for taken, count in zip(seconds, words, strict=True))
        print(f"| {name} | {small:.0f}, {large:.0f} | {large / small - 1:+.0%} | {peaks[0]:.0f}, {peaks[1]:.0f} |")


def int8_limit(work: Path, workers: int) -> float:
    """Multiplications a second in one large product after another, on all cores."""
    from onnx import TensorProto, helper, numpy_helper, save

    rows, size, rounds = 512, 1024, 400
    weights = numpy_helper.from_array(np.ones((size, size), np.int8), "weights")
    ends = [[helper.make_tensor_value_info(*own, None)] for own in (("x", TensorProto.UINT8), ("y", TensorProto.INT32))]
    graph = helper.make_graph([helper.make_node("MatMulInteger", ["x", "weights"], ["y"])], "limit", *ends, [weights])
    save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=10), work / "limit.onnx")
    multiply, inputs = CompiledGraph(work / "limit.onnx"), {"x": np.ones((rows, size), np.uint8)}
    started = time.perf_counter()
    with ThreadPoolExecutor(workers) as pool:
        list(pool.map(lambda _: len(multiply(inputs)), range(rounds)))
    return rounds * rows * size * size / (time.perf_counter() - started)


def int8_weights(model: Model) -> int:
    """Each is multiplied once for each token."""
    from onnx import TensorProto, load

    tensors = load(model.folder / "spans.onnx").graph.initializer
    return sum(int(np.prod(tensor.dims)) for tensor in tensors if tensor.data_type == TensorProto.INT8)


def network(data: Path, work: Path) -> None:
    print("| Workload | In the encoder | In the pair network | Other code | Idle | Of the int8 limit |")
    print("|---" * 6 + "|")
    for name in ("sentences", "abstracts"):
        model, calls = ontoloom.load(WORKLOADS[name][0]), []

        def timed(stage: str, graph: Graph, calls: list = calls) -> Graph:
            def call(inputs):
                started = time.thread_time()
                outputs = graph(inputs)
                calls.append({stage: time.thread_time() - started, "tokens": np.size(inputs.get("shapes", ()))})
                return outputs

            return call

        watched = dataclasses.replace(model, graphs={stage: timed(stage, own) for stage, own in model.graphs.items()})
        texts, limit = texts_of(data, name)[::2], int8_limit(work, model.workers)
        started = time.perf_counter(), time.process_time()
        for document in watched.stream(texts):
            document.to_json()
        seconds, busy = time.perf_counter() - started[0], time.process_time() - started[1]
        spent, whole = sum(map(Counter, calls), Counter()), seconds * model.workers
        parts = spent["spans"], spent["pairs"], busy - spent["spans"] - spent["pairs"], whole - busy
        reached = spent["tokens"] * int8_weights(model) / seconds / limit
        shares = " | ".join(f"{part / whole:.0%}" for part in parts)
        print(f"| {name} | {shares} | {reached:.0%} of {2 * limit / 1e9:.0f} GOP/s |", flush=True)


def training(data: Path, work: Path) -> None:
    """An epoch's steps, beside the encoder's own forward and backward pass on each batch that the network was given."""
    import torch

    from ontoloom.core.document import with_complete
    from ontoloom.training.joint import prepare
    from ontoloom.training.kernels import has_bfloat16
    from ontoloom.training.run import Run
    from ontoloom.training.settings import JointSettings

    print("| Texts | Training, seconds | The encoder alone | Ratio |\n|---|---|---|---|")
    for name, file in TRAINING.items():
        documents, settings = with_complete(ontoloom.read(data / file)), JointSettings(epochs=1)
        run = Run(documents, documents[:1], work / name, start="general")
        joint, batches = prepare(run, settings), []
        encoder = joint.network.spans.encoder
        hook = encoder.register_forward_pre_hook(
            lambda _, __, given, kept=batches: kept.append(given), with_kwargs=True
        )
        started = time.perf_counter()
        run.fit(dataclasses.replace(joint.task, dev_score=None), settings, joint.pace, None)
        whole = time.perf_counter() - started
        hook.remove()
        encoder.train()
        started = time.perf_counter()
        for batch in batches:
            with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16("cpu")):
                states = encoder(inputs_embeds=batch["inputs_embeds"].detach(), attention_mask=batch["attention_mask"])
            states[0].float().square().mean().backward()
            encoder.zero_grad()
        alone = time.perf_counter() - started
        print(f"| {name} | {whole:.1f} | {alone:.1f} | {whole / alone:.2f} |", flush=True)


BENCHMARKS = {"start": start, "growth": growth, "network": network, "training": training}


def main() -> None:
    options = parser_for(__doc__, BENCHMARKS).parse_args()
    for name in options.names:
        with tempfile.TemporaryDirectory() as work:
            BENCHMARKS[name](options.data, Path(work))


if __name__ == "__main__":
    main()
