"""The server, as a process of its own: throughput, latency, memory under overload, and a graph of a million facts.

python benchmarks/server.py DATA [throughput] [latency] [overload] [million] --work FOLDER

The clients share the server's cores, so they are as light as can be. `million` keeps a graph of about 800 MB in the
work folder. Run it on an idle Linux machine.
"""

import argparse
import asyncio
import json
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import cycle, repeat
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import made_up
import numpy as np
from arguments import parser_for, run_named
from speed import WORKLOADS, measure, write
from store import command, texts_of

from ontoloom import Graph

CLIENTS, TEXTS = 16, {"sentences": 6000, "abstracts": 750}
LONE_SENTENCES, LOOKUPS = 500, 40
FLOODERS, FLOOD_SECONDS, FLOOD_CHARACTERS = 400, 30, 100_000


class Reply(NamedTuple):
    status: int
    seconds: float
    says_when: bool


@contextmanager
def serving(*arguments: object) -> Iterator[tuple[int, int]]:
    """The server's port and process id."""
    line = [sys.executable, *command("serve", "--port", 0, *arguments)]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield int(re.search(r"http://[\d.]+:(\d+)", process.stderr.readline())[1]), process.pid
        finally:
            process.kill()


def get(path: str, **query: object) -> bytes:
    return f"GET {path}?{urlencode(query)} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()


def extraction(text: str) -> bytes:
    body = json.dumps({"text": text})
    headers = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    return f"POST /extract HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode()


async def client(port: int, requests: Iterable[bytes], replies: list[Reply]) -> None:
    """Sends each request once it has the answer to the last, and waits when it is told to."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    with closing(writer):
        for request in requests:
            started = time.perf_counter()
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
            wait = re.search(rb"retry-after: (\d+)", head)
            replies.append(Reply(int(head[9:12]), time.perf_counter() - started, bool(wait)))
            if wait:
                await asyncio.sleep(int(wait[1]))


def answered(port: int, requests: Iterable[bytes], clients: int = 1) -> list[Reply]:
    replies, shared = list[Reply](), iter(requests)

    async def crowd() -> None:
        await asyncio.gather(*(client(port, shared, replies) for _ in range(clients)))

    asyncio.run(crowd())
    if failed := Counter(reply.status for reply in replies if reply.status != 200):
        sys.exit(f"Some requests failed, so the time means nothing: {dict(failed)}")
    return replies


def spread(replies: list[Reply]) -> str:
    median, high, most = 1000 * np.percentile([reply.seconds for reply in replies], [50, 95, 100])
    return f"median {median:.1f} ms, 95th percentile {high:.1f} ms, longest {most:.1f} ms"


def sample(data: Path, workload: str, size: int) -> list[str]:
    return random.Random(0).sample(texts_of(data, workload), size)


def throughput(options: argparse.Namespace) -> None:
    """The command's start, which is timed on one text, is left out, since the server's is."""
    for workload, size in TEXTS.items():
        texts, model = sample(options.data, workload, size), WORKLOADS[workload][0]
        start, whole = (
            measure(command("extract", write(options.work / "served.jsonl", own), "--model", model))[0]
            for own in (texts[:1], texts)
        )
        requests = list(map(extraction, texts))
        with serving("--model", model) as (port, _):
            answered(port, [get("/health")])
            started = time.perf_counter()
            answered(port, requests, CLIENTS)
            seconds = time.perf_counter() - started
        print(
            f"{size:,} {workload}: {size / seconds:,.0f}/s from {CLIENTS} clients, {(whole - start) / seconds:.0%} "
            f"of the command's {size / (whole - start):,.0f}/s ({whole / seconds:.0%} with its start of {start:.1f} s)"
        )


def latency(options: argparse.Namespace) -> None:
    requests = list(map(extraction, sample(options.data, "sentences", LONE_SENTENCES)))
    with serving() as (port, _):
        print(f"One sentence alone: {spread(answered(port, requests))}")


def megabytes(process: int) -> int:
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{process}/status").read_text())[1]) >> 10


def overload(options: argparse.Namespace) -> None:
    """Far more clients than the server takes send long texts, while one more sends sentences."""
    sentences = sample(options.data, "sentences", TEXTS["sentences"])
    long = extraction(" ".join(sentences)[:FLOOD_CHARACTERS])

    short, replies, sizes = list[Reply](), list[Reply](), list[int]()

    async def flood(port: int, process: int) -> None:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(client(port, repeat(long), replies)) for _ in range(FLOODERS)]
            tasks.append(group.create_task(client(port, map(extraction, cycle(sentences)), short)))
            for _ in range(11):
                sizes.append(megabytes(process))
                await asyncio.sleep(FLOOD_SECONDS / 11)
            for task in tasks:
                task.cancel()

    with serving() as (port, process):
        answered(port, [get("/health")])
        asyncio.run(flood(port, process))
    unexplained = sum(reply.status != 200 and not reply.says_when for reply in replies)
    print(f"{FLOODERS} clients, {FLOOD_CHARACTERS:,} characters each, for {FLOOD_SECONDS} s")
    print(f"  Statuses: {dict(Counter(r.status for r in replies))}; refusals without Retry-After: {unexplained}")
    print(f"  Memory in MB, from the start to the end: {', '.join(map(str, sizes))}")
    print(f"  Sentences meanwhile: {dict(Counter(r.status for r in short))}, {spread(short)}")


def million(options: argparse.Namespace) -> None:
    path, chance = options.work / "million.db", random.Random(0)
    if not path.exists():
        made_up.fill(path)
    with Graph(path) as graph:
        counts, hubs = graph.counts(), list(graph.entities(limit=LOOKUPS))
        others = chance.sample(list(graph.entities()), LOOKUPS)
        (degree,) = graph.database.execute(
            "SELECT count(*) FROM facts WHERE head = ?1 OR tail = ?1", [int(hubs[0].uid, 16)]
        ).fetchone()
    print(f"{counts}; the largest hub has {degree:,} facts")
    kinds = {
        "Search, one letter": [get("/search", q=chance.choice("abdeilmnorstu")) for _ in range(LOOKUPS)],
        "Search, start of a name": [get("/search", q=node.name[:4]) for node in others],
        "Search, whole name": [get("/search", q=node.name) for node in others],
        "Search, no hit": [get("/search", q=f"{node.name}xq") for node in others],
        "Neighbourhood, any entity": [get(f"/neighbours/{node.uid}", limit=50) for node in others],
        "Neighbourhood, hubs": [get(f"/neighbours/{node.uid}", limit=50) for node in hubs],
        "Neighbourhood, largest hub": [
            get(f"/neighbours/{hubs[0].uid}", limit=50, offset=50 * page) for page in range(LOOKUPS)
        ],
        "Neighbourhood, largest hub, one relation": [
            get(f"/neighbours/{hubs[0].uid}", limit=50, relation=name) for name in made_up.RELATIONS
        ],
        "Facts": [get("/facts", limit=50, offset=50 * page) for page in range(LOOKUPS)],
        "Facts of one relation": [get("/facts", limit=50, relation=name) for name in made_up.RELATIONS],
    }
    with serving(path) as (port, _):
        answered(port, [get("/health")])
        for name, requests in kinds.items():
            print(f"  {name}: {spread(answered(port, requests))}")


BENCHMARKS = {"throughput": throughput, "latency": latency, "overload": overload, "million": million}


def main() -> None:
    run_named(parser_for(__doc__, BENCHMARKS), BENCHMARKS)


if __name__ == "__main__":
    main()
