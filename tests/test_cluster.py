"""Jobs on a real cluster of two nodes give what one process gives."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from huggingface_hub.constants import HF_HUB_CACHE

import ontoloom
from ontoloom.formats.reading import parts_of
from ontoloom.jobs.cluster import connection, labelling, reading
from ontoloom.models.folder import STARTERS

PEOPLE = ("Ada Lovelace", "Niels Bohr", "Marie Curie", "Lise Meitner", "Alan Turing", "Max Planck")
TOWNS = ("London", "Copenhagen", "Warsaw", "Vienna")
SENTENCES = [f"{person} was born in {town}." for town in TOWNS for person in PEOPLE]
GERMAN = "Die Stadt liegt an einem großen Fluss und ist seit vielen Jahren für ihre alten Brücken bekannt."
REFERENCES = "Otto Hahn was born in Frankfurt.\n\nReferences\n\n" + "".join(
    f"{n}. Smith J, Jones K. On atoms. Nature. 199{n};12(3):45-67.\n" for n in range(1, 5)
)


@pytest.fixture(scope="module")
def address(general):
    """Connected throughout, so that the workers start once."""
    from ray._private.node import Node
    from ray._private.parameter import RayParams

    from ontoloom.jobs.cluster.local import confined

    nodes = []
    with confined() as folder:
        own = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 2**27}
        own |= {"min_worker_port": 0, "max_worker_port": 0, "temp_dir": folder}
        try:
            nodes.append(Node(RayParams(**own), head=True, shutdown_at_exit=False))
            nodes.append(Node(RayParams(gcs_address=nodes[0].gcs_address, **own), shutdown_at_exit=False))
            with connection.connected(nodes[0].gcs_address):
                yield nodes[0].gcs_address
        finally:
            for node in reversed(nodes):
                node.kill_all_processes(check_alive=False, wait=True)


@pytest.fixture
def texts(run, monkeypatch):
    """A file of eight shares, and small ones with all that makes for a message."""
    monkeypatch.setattr(labelling, "SHARE_CHARACTERS", 150)
    monkeypatch.setattr(reading, "SHARE_BYTES", 6000)
    (folder := Path("texts")).mkdir()
    (folder / "a.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in SENTENCES) + "{broken\n")
    (folder / "b.txt").write_text(GERMAN)
    (folder / "c.txt").write_text("")
    (folder / "d.csv").write_text("year,story\n1879,Albert Einstein was born in Ulm in the south of Germany.\n")
    for name in ("e.txt", "f.txt"):
        (folder / name).write_text(f"{name}\n\n{REFERENCES}")
    return folder


class Tasks:
    """What the workers label, as they note it themselves. `fail` is called once, in the share that has `text`."""

    def __init__(self, log, monkeypatch):
        self._log, self._monkeypatch = log, monkeypatch
        self.note()

    def note(self, text=None, fail=None):
        log, failed = self._log, self._log.with_suffix(".failed")

        def label(setup, questions):
            import ray

            if text and text.encode() in questions and not failed.exists():
                failed.touch()
                fail()
            yield from labelling._label(setup, questions)
            task = {
                "texts": [document["text"] for document in json.loads(questions)],
                "node": ray.get_runtime_context().get_node_id(),
                "loads": (os.getpid(), labelling._loaded.cache_info().misses),
                "threads": labelling._loaded(setup)[0].workers,
            }
            with log.open("a") as file:
                file.write(json.dumps(task) + "\n")

        self._monkeypatch.setattr(labelling, "_label", label)

    def taken(self):
        lines = self._log.read_text().splitlines() if self._log.exists() else []
        self._log.unlink(missing_ok=True)
        return list(map(json.loads, lines))

    def texts(self):
        return Counter(text for task in self.taken() for text in task["texts"])


@pytest.fixture
def tasks(tmp_path, monkeypatch):
    return Tasks(tmp_path / "tasks.log", monkeypatch)


def outcome(result):
    """Reading runs ahead of labelling by another distance, so the messages of the two may change places."""
    messages = [line for line in result.stderr.replace("ray.", "one.").splitlines() if not line.startswith("Ray: ")]
    return result.exit_code, result.stdout, sorted(messages)


def content(path):
    with ontoloom.Graph(path) as graph:
        assert graph.counts().facts
        documents = sorted(document.to_json() for document in graph.documents())
    ontoloom.export(path, output=f"{path}.nt")
    return documents, Path(f"{path}.nt").read_text()


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
def test_a_local_cluster_keeps_to_loopback_and_leaves_nothing(run, general):
    Path("a.txt").write_text(SENTENCES[0])
    # Short, as the paths of Ray's sockets have to be.
    with tempfile.TemporaryDirectory() as home:
        # A bare environment: dependencies keep quiet by themselves when they see CI or pytest.
        environment = {"HOME": home, "TMPDIR": home, "PATH": os.environ["PATH"], "HF_HUB_CACHE": HF_HUB_CACHE}
        # It ends only when every process that it follows has ended.
        watch = ["strace", "-f", "--seccomp-bpf", "-s", "200", "-e", "trace=bind,connect,execve", "-o", "calls.txt"]
        command = [*watch, sys.executable, "-m", "ontoloom", "extract", "a.txt", "--ray", "local"]
        result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
        assert list(Path(home).iterdir()) == []
    assert (result.returncode, result.stdout, result.stderr) == (0, run("extract", "a.txt").stdout, "")
    calls = Path("calls.txt").read_text()
    hosts = set(re.findall(r'inet_(?:addr\(|pton\(AF_INET6, )"(.*?)"', calls))
    assert hosts
    assert hosts <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    assert "raylet" in calls
    assert "dashboard.py" not in calls


def test_extract_gives_the_same_lines_messages_and_status(run, address, texts, tasks):
    Path("facts.csv").write_text("head,relation,tail\nAda Lovelace,place of birth,London\n")
    Path("schema.yaml").write_text(
        "entity_types: [{name: Person}, {name: Place, same_as: Location}, {name: Comet}]\n"
        "relation_types: [{head: Person, relation: born in, tail: Place, same_as: place of birth}]\n"
    )
    ontoloom.KnowledgeGraph("facts.csv")
    command = "extract", texts, "missing.txt", "--schema", "schema.yaml", "--kg", "facts.csv", "--precision", "0.7"
    alone = run(*command)
    assert alone.exit_code == 1
    assert all(word in alone.stdout for word in ("born in", '"known"'))
    assert all(word in alone.stderr for word in ("line 25", "German", "c.txt", "d.csv", "lists of 2", "Comet"))
    assert outcome(run(*command, "--ray", address)) == outcome(alone)

    done = tasks.taken()
    assert len({task["node"] for task in done if task["texts"][0] in SENTENCES}) == 2
    assert {task["threads"] for task in done} == {1}
    loads = {tuple(task["loads"]) for task in done}
    assert len(loads) == len(dict(loads))


def test_given_entities_and_a_sample(run, address, texts):
    entities = [{"type": "Person", "name": "Ada Lovelace"}, {"type": "Location", "name": "London"}]
    lines = [{"text": SENTENCES[0], "entities": entities}, {"text": SENTENCES[1]}]
    Path("given.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    for command in (("extract", "given.jsonl", "--given-entities"), ("schema", texts, "--sample", 5)):
        alone = run(*command)
        assert "place of birth" in alone.stdout
        assert outcome(run(*command, "--ray", address)) == outcome(alone)
    assert not list(Path(os.environ["ONTOLOOM_CACHE"]).glob("shares/*"))


def test_build_loses_only_the_share_of_a_killed_worker_and_stays_incremental(run, address, texts, tasks):
    notices = []

    def build_both(*options):
        alone = run("build", texts, "-o", "one.db", *options)
        spread = run("build", texts, "-o", "ray.db", *options, "--ray", address)
        assert outcome(spread) == outcome(alone)
        notices.extend(line for line in spread.stderr.splitlines() if line.startswith("Ray: "))
        assert content("ray.db") == content("one.db")
        return tasks.texts()

    tasks.note(SENTENCES[12], lambda: os.kill(os.getpid(), signal.SIGKILL))
    labelled = build_both()
    assert any("worker died" in notice for notice in notices)
    assert [labelled[text] for text in SENTENCES] == [1] * len(SENTENCES)

    (texts / "d.csv").unlink()
    (texts / "g.txt").write_text(new := "Enrico Fermi was born in Rome.")
    assert build_both("--prune") == {new: 1}
    shutil.rmtree(texts)
    texts.mkdir()
    (texts / "g.txt").write_text(new)
    assert build_both("--rebuild", "--precision", "0.7").keys() > {new, *SENTENCES}


def test_a_rerun_takes_up_only_the_shares_of_the_same_input_and_options(run, address, texts, tasks):
    source, kept = texts / "a.jsonl", Path(".out.jsonl.shares")
    command = "extract", source, "-o", "out.jsonl", "--ray", address
    tasks.note(SENTENCES[-1], lambda: sys.modules["no such module"])
    failed = run(*command)
    assert failed.exit_code == 1
    assert "The Ray cluster failed (KeyError: 'no such module')" in failed.stderr
    assert not Path("out.jsonl").exists()
    assert kept.stat().st_mode & 0o777 == 0o700
    finished = {document["text"] for file in kept.iterdir() for document in json.loads(file.read_text())}
    assert finished > set(SENTENCES[:6])
    shutil.copytree(kept, "copy")

    tasks.taken()
    source.write_text(source.read_text().replace(SENTENCES[0], changed := "Ada Lovelace was born in Bristol."))
    assert "were kept from a run" in run(*command).stderr
    assert tasks.texts().keys() == {changed, *SENTENCES[1:3], *(set(SENTENCES) - finished)}
    assert Path("out.jsonl").read_text() == run("extract", source).stdout
    assert not kept.exists()

    Path("copy").rename(kept)
    run(*command, "--precision", "0.7")
    assert tasks.texts().total() == len(SENTENCES)
    assert not kept.exists()


def test_paths_that_the_workers_cannot_see(run, address, texts, monkeypatch):
    # Both nodes share this computer's files, so each one is taken away after the command has seen it.
    def taking_away(path, function):
        def wrapped(*arguments):
            result = function(*arguments)
            Path(path).rename("away")
            return result

        return wrapped

    shutil.copytree(STARTERS / "general", "model")
    monkeypatch.setattr(labelling, "_source", taking_away("model", labelling._source))
    result = run("extract", texts / "e.txt", "--model", "model", "--precision", "0.6", "--ray", address)
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert "a model's folder and --kg on a shared file system" in result.stderr

    shutil.rmtree("away")
    monkeypatch.setattr(reading, "_shared", taking_away(texts / "e.txt", reading._shared))
    result = run("build", texts / "e.txt", "--ray", address)
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert "e.txt: the worker on" in result.stderr
    assert "shared file system" in result.stderr
    assert not Path("graph.db").exists()


def test_many_small_files_make_few_tasks_and_a_large_one_many_pieces(tmp_path):
    class InProcess:
        def __init__(self):
            self.pieces = []

        def map(self, task, shares, load):
            for share in shares:
                self.pieces.append(list(task(share)))
                yield from self.pieces[-1]

    def pieces(source):
        cluster = InProcess()
        found = reading.reader_on(cluster)(parts_of([source], ()))
        assert [item for _, items in found for item in items] == list(ontoloom.read(source))
        return list(map(len, cluster.pieces))

    for number in range(520):
        (tmp_path / f"{number}.txt").write_text("A text.")
    assert pieces(tmp_path) == [1, 1]
    (tmp_path / "large.jsonl").write_text((json.dumps({"text": "A text. " * 1000}) + "\n") * 300)
    assert pieces(tmp_path / "large.jsonl") == [3]


@pytest.mark.parametrize(
    ("command", "fix"),
    [
        ("build a.txt --ray local --device cuda", "Leave out --device cuda"),
        ("extract a.txt --ray local --device cuda", "Leave out --device cuda"),
        ("schema a.txt --ray local --discover", "Leave out --ray"),
        ("schema a.txt --ray ray://127.0.0.1:10001", "HOST:PORT"),
        ("extract a.txt --ray somewhere", "HOST:PORT"),
    ],
)
def test_wrong_usage(run, command, fix):
    result = run(*command.split())
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert fix in result.stderr


def test_no_cluster_and_no_ray(run, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = run("build", "a.txt", "--ray", f"127.0.0.1:{closed.getsockname()[1]}")
    assert (result.exit_code, "No Ray cluster answers" in result.stderr) == (1, True)
    monkeypatch.setattr(connection, "find_spec", lambda _: None)
    result = run("build", "a.txt", "--ray", "local")
    assert (result.exit_code, "pip install '.[ray]'" in result.stderr) == (1, True)


def test_ray_is_not_imported_without_the_option(run, general):
    Path("a.txt").write_text(SENTENCES[0])
    code = (
        "import sys; from ontoloom.cli import app\n"
        "for command in ('build', 'extract', 'schema'): app([command, 'a.txt'], standalone_mode=False)\n"
        "sys.exit('ray' in sys.modules)"
    )
    assert "place of birth" in subprocess.check_output([sys.executable, "-c", code], text=True)
