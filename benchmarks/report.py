"""How long a report of 10,000 facts takes to write, to become usable, and to answer.

python benchmarks/report.py

The graph is made up, and is the worst case for a report: each fact has three statements in sentences of their own.
"""

import argparse
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from ontoloom import Document, Graph
from ontoloom.core.document import Entity, Relation
from ontoloom.report.excerpt import MAX_STATEMENTS
from ontoloom.report.page import MAX_FACTS, write_report

RUNS, TYPES, RELATIONS, WORDS = 7, 6, 96, 28

# Each figure runs until the frame that shows the result has been painted. The first starts with the navigation.
_MEASURE = """async () => {
  const painted = async (selector) => {
    while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now();
  };
  const usable = await painted(".fact mark");
  document.querySelector(".arrow").dispatchEvent(new MouseEvent("click", { bubbles: true }));
  const clicked = await painted(".arrow[aria-current]");
  location.hash = "#search?text=source+12";
  const searched = await painted(".searching");
  return { "usable": usable, "an arrow's facts": clicked - usable, "first search": searched - clicked };
}"""


def documents() -> Iterator[Document]:
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 10))) for _ in range(5000)]
    for number in range(MAX_FACTS):
        head, tail = f"Source {number // 4}", f"Target {number}"
        types = f"Type {number // 4 % TYPES}", f"Type {number % RELATIONS % TYPES}"
        for copy in range(MAX_STATEMENTS):
            text = f"{head} {' '.join(chance.choices(words, k=WORDS))} {tail}"
            entities = [
                Entity(types[0], head, ((0, len(head)),)),
                Entity(types[1], tail, ((len(text) - len(tail), len(text)),)),
            ]
            relation = Relation(0, 1, f"relation {number % RELATIONS}", chance.random(), ((0, len(text)),), 0, 0)
            yield Document(text, f"notes/{number}-{copy}.txt", entities, [relation])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--browser", default=shutil.which("chromium"), help="Chromium's path")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Graph() as graph, sync_playwright() as playwright:
        graph.add(documents(), model="made up")
        path, schema, start = Path(folder, "graph.html"), graph.schema(), time.process_time()
        write_report(graph, schema, path)
        seconds, megabytes = time.process_time() - start, path.stat().st_size / 1e6
        print(f"{graph.counts().facts:,} facts: {megabytes:.1f} MB, written in {seconds:.2f} s of CPU")
        browser, runs = playwright.chromium.launch(executable_path=options.browser), []
        for _ in range(RUNS):
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(path.as_uri(), wait_until="commit")
                runs.append(page.evaluate(_MEASURE))
    for name in runs[0]:
        times = [run[name] for run in runs]
        print(f"{name}: {statistics.median(times):.0f} ms at the median of {RUNS} loads, {max(times):.0f} ms at most")


if __name__ == "__main__":
    main()
