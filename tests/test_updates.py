import json
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from corpus import make_corpus
from graphs import contents, stating

import ontoloom
from ontoloom import Document, Graph
from ontoloom.core.errors import InputError, UsageError
from ontoloom.formats import reading
from ontoloom.graph import origins, update

TEXTS = list(dict.fromkeys(document.text for document in make_corpus(80, seed=5)))[:30]


@pytest.fixture
def build(tiny, tmp_path, monkeypatch):
    """Builds in an empty folder, and gives the texts that the model read."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(origins, "_SETTLED_NS", -(10**9))

    def build(*sources, **options):
        texts = []

        def watch(documents):
            for document in documents:
                texts.append(document.text)
                yield document

        ontoloom.build(*sources, **{"model": tiny, "watch": watch} | options).close()
        return texts

    return build


def write(folder, texts):
    Path(folder).mkdir(exist_ok=True)
    for number, text in enumerate(texts):
        Path(folder, f"{number}.txt").write_text(text)


def write_rows(path, numbers, texts=TEXTS):
    Path(path).write_text("".join(json.dumps({"id": f"d{n}", "text": texts[n]}) + "\n" for n in numbers))
    return path


def stored(path="graph.db"):
    with Graph(path) as graph:
        return sorted(document.text for document in graph.documents())


def rows(path):
    with Graph(path) as graph:
        assert graph.counts().facts
        return contents(graph)


def test_only_new_and_changed_files_are_opened_and_read(build, monkeypatch):
    write("texts", TEXTS[:3])
    assert build("texts", "texts/0.txt") == TEXTS[:3]
    opened, open_file = [], reading.opened
    monkeypatch.setattr(reading, "opened", lambda path: opened.append(path.name) or open_file(path))
    Path("texts/1.txt").write_text(TEXTS[3] + " ")
    Path("texts/3.txt").write_text(TEXTS[4])
    assert build(Path("texts").resolve()) == [TEXTS[3] + " ", TEXTS[4]]
    assert opened == ["1.txt", "3.txt"]
    assert stored() == sorted([TEXTS[0], TEXTS[2], TEXTS[3] + " ", TEXTS[4]])


def test_removed_documents_go_only_on_request(build, caplog):
    write("texts", TEXTS[:2])
    build("texts", write_rows("rows.jsonl", [2, 3]))
    Path("texts/0.txt").unlink()
    with caplog.at_level("INFO", "ontoloom"):
        assert build("texts", write_rows("rows.jsonl", [3])) == []
    assert "2 documents are gone" in caplog.text
    assert stored() == sorted(TEXTS[:4])
    build("rows.jsonl", prune=True)
    assert stored() == sorted([TEXTS[1], TEXTS[3]])


def test_a_record_that_broke_is_not_pruned(build):
    build(write_rows("rows.jsonl", [0, 1]))
    Path("rows.jsonl").write_text(Path("rows.jsonl").read_text()[:-9])
    errors = []
    for _ in range(2):
        build("rows.jsonl", prune=True, on_error=errors.append)
    assert (stored(), len(errors)) == (sorted(TEXTS[:2]), 2)


def test_moved_files_and_shifted_lines_are_not_read_or_counted_again(build):
    write("old", TEXTS[:2])
    Path("rows.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in TEXTS[2:5]))
    build("old", "rows.jsonl")
    shutil.move("old", "new")
    Path("rows.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in [TEXTS[5], *TEXTS[2:5]]))
    assert build("new", "rows.jsonl") == [TEXTS[5]]
    build("new", "rows.jsonl", output="fresh.db")
    assert rows("graph.db") == rows("fresh.db")


def test_one_id_in_two_files_and_texts_without_ids_lose_nothing(build):
    build(write_rows("a.jsonl", [0]))
    build(write_rows("b.jsonl", [0], TEXTS[1:]))
    for text in TEXTS[2], TEXTS[3], TEXTS[3]:
        build([Document(text)])
    assert stored() == sorted(TEXTS[:4])


def test_instalments_in_any_order_give_the_same_graph(build):
    build(write_rows("all.jsonl", range(30)), output="once.db")
    for part in reversed(range(10)):
        build(write_rows(f"{part}.jsonl", [*range(part, 30, 10), 0]), output="parts.db")
    assert rows("once.db") == rows("parts.db")
    assert Path("once.schema.yaml").read_text() == Path("parts.schema.yaml").read_text()


def test_another_recipe_is_never_mixed_in(build, tiny):
    write("texts", TEXTS[:2])
    Path("kg.csv").write_text("head,relation,tail\nA,likes,B\n")
    build("texts")
    more = write_rows("more.jsonl", [2])
    for options, cause in [
        ({"model": tiny.configured(relation_threshold=0.123)}, "another version of tiny"),
        ({"schema": tiny.schema}, "no schema"),
        ({"kg": "kg.csv"}, "no knowledge graph"),
    ]:
        with pytest.raises(UsageError, match=f"{cause}.*--rebuild"):
            build(more, **options)
    assert sorted(build("texts", kg="kg.csv")) == sorted(TEXTS[:2])
    for options, cause in ({}, r"kg\.csv"), ({"kg": "kg.csv", "model": None}, "the model tiny"):
        with pytest.raises(UsageError, match=cause):
            build("texts", **options)
    shutil.rmtree("texts")
    assert sorted(build(more, rebuild=True)) == sorted(TEXTS[:3])
    with Graph("graph.db") as graph:
        assert [recipe.kg for recipe in graph.recipes()] == [None]


def test_rules_outlive_a_rebuild(run, tiny_folder, tiny):
    write("texts", TEXTS)
    run("build", "texts", "--model", tiny_folder)
    with Graph("graph.db") as graph:
        one, other = graph.entities(type=next(graph.facts()).tail.type, limit=2)
    Path("rules.yaml").write_text(f"merge:\n  - [{one.name}, {other.name}]\n")
    assert run("build", "--model", tiny_folder, "--rules", "rules.yaml").exit_code == 0
    tiny.schema.save("schema.yaml")
    assert "read again" in run("build", "--model", tiny_folder, "--schema", "schema.yaml", "--rebuild").stderr
    with Graph("graph.db") as graph:
        assert graph.entity(other.name).mentions == one.mentions + other.mentions


# Dies without any cleaning up, just before its n-th statement to the database.
KILLED = """
import os, sqlite3, sys, itertools
import ontoloom
from ontoloom.graph import update

update._MAX_WAITING_CHARACTERS = 200
connect, steps, build = sqlite3.connect, itertools.count(), ontoloom.build

def doomed(*arguments, **options):
    database = connect(*arguments, **options)
    database.set_trace_callback(lambda _: next(steps) == last and os._exit(9))
    return database

sqlite3.connect = doomed
for last in map(int, sys.argv[2:]):
    if not os.fork():
        build("texts", model=sys.argv[1]).close()
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
    if os.path.exists("graph.db"):
        last = -1
        with ontoloom.Graph("graph.db") as graph:
            assert graph.database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            assert all(fact.statements for fact in graph.facts())
        steps = itertools.count()
"""


def test_after_many_kills_the_same_command_gives_the_same_graph(build, tiny_folder):
    write("texts", TEXTS)
    build("texts", output="unbroken.db")
    moments = map(str, range(1, 200, 14))
    ends = subprocess.check_output([sys.executable, "-c", KILLED, tiny_folder, *moments], text=True).split()
    assert ends == ["9"] * 15
    assert len(build("texts")) < len(TEXTS)
    assert rows("graph.db") == rows("unbroken.db")
    assert not list(Path().glob(".*.draft*"))


def test_an_interrupted_replacement_is_finished_by_the_next_build(build, monkeypatch):
    build(write_rows("rows.jsonl", range(4)))
    write_rows("rows.jsonl", range(4), TEXTS[4:])
    monkeypatch.setattr(update, "_MAX_WAITING_CHARACTERS", 0)

    def interrupted(documents):
        yield next(iter(documents))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build("rows.jsonl", watch=interrupted)
    assert build("rows.jsonl") == TEXTS[5:8]
    assert stored() == sorted(TEXTS[4:8])


def test_a_full_disk_keeps_what_was_stored(build, monkeypatch):
    write("texts", [" ".join([text] * 20) for text in TEXTS])
    connect = sqlite3.connect
    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"graph\.db: .*full.*Make room"):
        patch.setattr(update, "_MAX_WAITING_CHARACTERS", 0)
        patch.setattr(
            sqlite3, "connect", lambda *a, **k: connect(*a, **k).execute("PRAGMA max_page_count = 32").connection
        )
        build("texts")
    assert 0 < len(stored()) == len(TEXTS) - len(build("texts"))


def test_a_second_writer_is_told_and_a_reader_is_served(tmp_path):
    path, answers = tmp_path / "g.db", []

    def documents():
        yield stating(["A"], "C")
        for code in "print(graph.counts().facts)", "graph.remove('x')":
            script = f"import ontoloom, sys; graph = ontoloom.Graph(sys.argv[1]); {code}"
            answers.append(subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True))

    with Graph(path, create=True) as graph:
        graph.add([stating(["A"], "B")], model="m")
        graph.add(documents(), model="m")
    assert answers[0].stdout == "1\n"
    assert "another program is writing to this graph" in answers[1].stderr


def test_no_graph_is_left_where_nothing_was_read(run):
    assert run("build", "missing.txt").exit_code == 1
    assert run("build").exit_code == 2
    assert not list(Path().glob("graph*"))


@pytest.mark.parametrize("target", ["texts/0.txt", "thesis.docx"])
def test_lines_replace_earlier_lines_and_nothing_else(run, target):
    write("texts", TEXTS[:2])
    Path("thesis.docx").write_text(TEXTS[0])
    assert [run("convert", "texts", "-o", "texts/out.jsonl").exit_code for _ in range(2)] == [0, 0]
    assert (run("convert", "texts", "-o", target).exit_code, Path(target).read_text()) == (2, TEXTS[0])
