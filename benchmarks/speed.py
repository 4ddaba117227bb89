"""Speed and memory of whole processes, as ratios to the baseline on a sample of the same texts.

python benchmarks/speed.py DATA [abstracts] [sentences] [files] [book] [--model M] [--through NAME...]

Run it on an idle Linux machine, after each model has been used once, so that no download is timed.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from arguments import parser_for

import ontoloom
from ontoloom import Document

SAMPLE_WORDS = 12_000
IN_PYTHON = "import ontoloom, sys; sum(1 for _ in ontoloom.load(sys.argv[1]).stream(ontoloom.read(sys.argv[2])))"

INTERFACES = ("extract", "schema", "build", "Python")

# Per workload: the model, and the files whose texts it reads. A book is one document, and `files` has a file for each.
WORKLOADS = {
    "abstracts": ("biomed", "bc5cdr/CDR_*Set.PubTator.txt"),
    "sentences": ("general", "webnlg-types/train.jsonl"),
    "files": ("general", "semeval/TRAIN_FILE.TXT"),
    "book": ("general", "redocred/*_revised.json"),
}


def texts_of(data: Path, workload: str) -> list[str]:
    return [document.text for document in ontoloom.read(*sorted(data.glob(WORKLOADS[workload][1])))]


def write(path: Path, texts: list[str]) -> str:
    path.write_text("".join(Document(text).to_json() + "\n" for text in texts), encoding="utf-8")
    return str(path)


def write_each(folder: Path, texts: list[str]) -> str:
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    return str(folder)


def baseline(texts: list[str], work: Path) -> float:
    size = SAMPLE_WORDS * len(texts) // sum(len(text.split()) for text in texts)
    sample = write(work / "sample.jsonl", random.Random(0).sample(texts, size))
    return float(subprocess.check_output([sys.executable, Path(__file__).with_name("baseline.py"), sample]))


def measure(arguments: list[str]) -> tuple[float, float]:
    """A new process's seconds, and its peak memory in MB."""
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as messages:
        process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        messages.seek(0)
        if status:
            sys.exit(f"{arguments[:3]} did not read everything, so its time means nothing:\n{messages.read()}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def main() -> None:
    parser = parser_for(__doc__, WORKLOADS)
    parser.add_argument("--model", help="in place of each workload's starter")
    parser.add_argument("--through", nargs="+", choices=INTERFACES, default=INTERFACES)
    options = parser.parse_args()
    print("| Workload | Words | Through | Seconds | Words/s | Baseline words/s | Ratio | Peak MB |")
    print("|---|---|---|---|---|---|---|---|")
    for name in options.names:
        model, texts = options.model or WORKLOADS[name][0], texts_of(options.data, name)
        words = sum(len(text.split()) for text in texts)
        with tempfile.TemporaryDirectory() as folder:
            work = Path(folder)
            base = baseline(texts, work)
            source = write(work / "texts.jsonl", ["\n\n".join(texts)] if name == "book" else texts)
            source = write_each(work / "texts", texts) if name == "files" else source
            commands = {
                "extract": ["-m", "ontoloom", "extract", source, "--model", model, "-o", f"{work}/out.jsonl"],
                "schema": ["-m", "ontoloom", "schema", source, "--model", model],
                "build": ["-m", "ontoloom", "build", source, "--model", model, "-o", f"{work}/graph.db"],
                "Python": ["-c", IN_PYTHON, model, source],
            }
            for through in options.through:
                seconds, megabytes = measure(commands[through])
                figures = f"{seconds:.1f} | {words / seconds:,.0f} | {base:.0f} | {words / seconds / base:.1f}"
                print(f"| {name} | {words:,} | {through} | {figures} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
