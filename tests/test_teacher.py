import json
import logging
import shutil
import socket
import subprocess
import sys

import pytest
import tenacity
from msgspec.structs import replace
from teachers import Raw, Scripted, labels, llama_server, said, write_parrot

import ontoloom
from ontoloom.core.document import Complete, Entity, Relation
from ontoloom.core.errors import InputError, UsageError
from ontoloom.core.schema import EntityType, RelationType, Schema
from ontoloom.training.remote import connection
from ontoloom.training.remote.access import KEY_VARIABLE, address, key_for
from ontoloom.training.remote.connection import Connection, TeacherError
from ontoloom.training.remote.sample import most_varied_first, within, words_in
from ontoloom.training.remote.teacher import Teacher, labelled_by

SCHEMA = Schema(
    (EntityType("Part", description="A piece of a machine.", examples=("gasket",)),),
    (RelationType("Part", "has", "Fault"), RelationType("Part", "near", "Place", symmetric=True)),
)
TEXTS = [f"The pump has a leak, says report {number}." for number in range(40)]
ONE = TEXTS[:1]
GOOD = labels([("pump", "Part"), ("leak", "Fault")], [("pump", "has", "leak")])
KEY = "sk-Zq81/xTw7vB3nM5k"


@pytest.fixture(autouse=True)
def pauses(monkeypatch, caplog):
    """The seconds that the client would have waited."""
    caplog.set_level(logging.INFO)
    monkeypatch.delenv(KEY_VARIABLE, raising=False)
    waited = []
    monkeypatch.setattr(Connection, "_sleep", lambda _, seconds: waited.append(seconds))
    monkeypatch.setattr(connection, "BACK_OFF", tenacity.wait_exponential())
    return waited


@pytest.fixture
def server():
    with Scripted(lambda _: GOOD).running() as server:
        yield server


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "new" / "model.teacher.jsonl"


@pytest.fixture
def label(server, cache):
    def label(texts=ONE, schema=SCHEMA, url=server.url, seed=0, **settings):
        return labelled_by(Teacher(url, **settings), texts, schema, cache, seed)

    return label


def test_the_sample_is_varied_seeded_and_capped():
    rare = "A bearing seized after its grease dried."
    ordered = most_varied_first([*TEXTS, *TEXTS, " ", rare], 0)
    assert rare in ordered[:2] and len(ordered) == 41
    assert ordered == most_varied_first([rare, *TEXTS], 0) != most_varied_first([rare, *TEXTS], 1)
    assert words_in(within(30, ordered)) == 23
    assert words_in(["水泵漏水 again"]) == 5


def test_the_notice_comes_before_any_request(label, server, cache, caplog):
    server.root = "/elsewhere"
    with pytest.raises(TeacherError, match=r"HTTP 404.*teacher_model"):
        label(TEXTS, words=30)
    assert f"3 passages (24 words) and the schema to 127.0.0.1:{server.server_port}" in caplog.messages[0]
    assert str(cache) in caplog.messages[0]


@pytest.mark.parametrize(("root", "given"), [("/v1", ""), ("/v1", "/v1/"), ("/a", "/a"), ("", "/chat/completions")])
def test_the_request(label, server, root, given):
    server.root = root
    label(url=server.url + given)
    (body,) = server.bodies
    assert body["model"] == "small" and body["response_format"]["type"] == "json_schema"
    assert all(words in body["messages"][0]["content"] for words in ("piece of a machine", "gasket", "Fault", "near"))
    assert set(server.keys) == {None}


@pytest.mark.parametrize("models", [[], ["a", "b"]])
def test_an_unclear_model_must_be_named(label, server, models):
    server.models = models
    with pytest.raises(UsageError, match="teacher_model"):
        label()
    assert label(model="b") and server.bodies[0]["model"] == "b"


def test_only_spans_that_fit_the_schema_are_kept(label, server, caplog):
    entities = [("pump", "Part"), ("Pump", "Part"), ("pump", "Fault"), ("oil leak", "Fault"), ("NO", "Place")]
    entities += [("eak", "Fault"), ("valve", "Part"), ("", "Part"), ("has", "Verb")]
    relations = [("pump", "has", "oil leak"), ("NO", "near", "pump"), ("pump", "near", "NO")]
    relations += [("oil leak", "has", "pump"), ("valve", "has", "oil leak")]
    server.script = [labels(entities, relations)]
    (document,) = label(["Pump in NO has an oil\nleak; no pumps, one pump."])
    assert document.entities == [
        Entity("Part", "Pump", ((0, 4), (42, 46))),
        Entity("Fault", "oil\nleak", ((18, 26),)),
        Entity("Place", "NO", ((8, 10),)),
    ]
    assert document.relations == [Relation(0, 1, "has"), Relation(0, 2, "near", symmetric=True)]
    assert document.complete == Complete(("Part", "Fault", "Place"), ("has", "near"))
    assert "Dropped 7 of the teacher's labels: entity that is not whole words of the text (3)" in caplog.text


@pytest.mark.parametrize(
    "reply",
    [
        said("Sorry."),
        said(None),
        said('{"entities": []}'),
        said('{"entities": ["pump"], "relations": []}'),
        said('{"entities": [], "relations": []}', finish="length"),
        labels([("valve", "Part")]),
        Raw(body="<html>"),
        Raw(body='{"choices": []}'),
        Raw(body=GOOD.body + " " * connection.LARGEST_REPLY),
        Raw(400, "The context is too small."),
    ],
)
def test_an_unusable_answer_is_not_taken_for_no_entities(label, server, cache, caplog, reply):
    empty = said('<think>{}</think>```json\n{"entities": [], "relations": []}\n```')
    server.answer = dict(zip(TEXTS, [GOOD, empty, reply], strict=False)).get
    documents = label(TEXTS[:3])
    assert [(d.text, len(d.entities)) for d in documents] == [(TEXTS[0], 2), (TEXTS[1], 0)]
    assert "1 passages are left unlabelled" in caplog.text
    assert [(d.entities, d.complete) for d in ontoloom.read(cache) if d.text == TEXTS[2]] == [(None, None)]
    assert label(TEXTS[:3]) == documents and len(server.bodies) == 3


def test_a_useless_teacher_is_given_up_early(label, server):
    server.answer = lambda _: said("Sorry.")
    with pytest.raises(TeacherError, match="unusable: not the JSON"):
        label(TEXTS)
    assert len(server.bodies) < 20


def test_a_teacher_that_finds_nothing_is_an_error(label, server):
    server.script = [labels([])]
    with pytest.raises(TeacherError, match="no entity"):
        label()


def test_a_setting_that_the_model_refuses_is_left_out(label, server):
    server.script = [Raw(400, "Unsupported parameter: 'max_tokens'")]
    assert label() and ["max_tokens" in body for body in server.bodies] == [True, False]


def test_a_stopped_run_resumes_and_the_cap_spans_runs(label, server):
    sample = within(80, most_varied_first(TEXTS, 0))
    server.answer = lambda passage: Raw(401) if passage == sample[6] else GOOD
    with pytest.raises(TeacherError):
        label(TEXTS, words=80)
    server.answer = lambda _: GOOD
    documents = label(TEXTS, words=80)
    assert label(TEXTS, words=80, seed=5) == documents
    assert sorted(server.passages()) == sorted([*sample, sample[6]])
    assert len(label(TEXTS, words=96)) == 12


def test_edits_are_used(label, server, cache):
    label()
    edited = json.loads(cache.read_text()) | {"text": "The pump has a leak.", "relations": []}
    added = {"text": "A valve.", "entities": [{"type": "Part", "mentions": [[2, 7]]}]}
    cache.write_text(f"{json.dumps(edited)}\r\n\r\n{json.dumps(added)}", encoding="utf-8-sig")
    own, changed, _ = documents = label(TEXTS[:2])
    assert (own.entities[0].name, own.complete.relations) == ("valve", ())
    assert (changed.text, changed.relations) == ("The pump has a leak.", [])
    assert label(TEXTS[:2]) == documents and server.passages() == TEXTS[:2]


@pytest.mark.parametrize(("old", "new"), [('"Fault"', '"Falt"'), ("[4,8]", "[4,800]"), ("}\n", "\n"), ("}\n", "}}")])
def test_a_bad_edit_is_named_and_kept(label, cache, old, new):
    label()
    cache.write_text(content := cache.read_text().replace(old, new))
    with pytest.raises(InputError, match="line 1"):
        label()
    assert cache.read_text() == content


def test_a_half_written_line_is_asked_again(label, server, cache):
    documents = label(TEXTS[:2])
    cache.write_bytes(cache.read_bytes()[:-30])
    assert label(TEXTS[:2]) == label(TEXTS[:2]) == documents and len(server.bodies) == 3


@pytest.mark.parametrize("change", [{"model": "large"}, {"schema": replace(SCHEMA, relation_types=())}])
def test_lines_for_another_schema_or_model_are_kept_apart(label, server, cache, caplog, change):
    documents, before = label(), cache.read_text()
    label(**change)
    assert "another schema or model" in caplog.text and cache.read_text().startswith(before)
    counted = replace(SCHEMA, entity_types=(replace(SCHEMA.entity_types[0], count=9),))
    assert label(schema=counted) == documents and len(server.bodies) == 2


def test_passing_failures_are_retried(label, server, pauses):
    limits = [Raw(429, headers={"Retry-After": wait}) for wait in ("7", "Fri, 01 Jan 2100 00:00:00 GMT")]
    server.script = [*limits, Raw(503, headers={"Retry-After": "soon"}), "drop", Raw(headers={"Content-Length": 9})]
    assert label() and pauses == [7, connection.LONGEST_PAUSE, 4, 8, 16]


@pytest.mark.parametrize("stall", ["hang", "drip"])
def test_a_stalled_reply_times_out(label, server, monkeypatch, pauses, stall):
    monkeypatch.setattr(connection, "ANSWER_SECONDS", 0.3)
    server.script = [stall]
    assert label(model="small") and pauses


def test_one_failing_passage_is_left_for_the_next_run(label, server, caplog):
    server.answer = lambda passage: Raw(500) if passage == TEXTS[0] else GOOD
    assert len(label(TEXTS[:2])) == 1 and "1 passages got no answer" in caplog.text
    server.answer = lambda _: GOOD
    assert len(label(TEXTS[:2])) == 2


@pytest.mark.parametrize(
    ("status", "message"),
    [(401, KEY_VARIABLE), (403, KEY_VARIABLE), (404, "Check the URL"), (429, "limits"), (500, "keeps"), (400, "400")],
)
def test_errors_are_clear_and_never_show_the_key(label, server, cache, caplog, monkeypatch, status, message):
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    echoes = [KEY, KEY.replace("/", r"\/"), KEY[:9] + "***"]
    server.answer = lambda _: Raw(status, "Bad: " + " ".join(echoes))
    with pytest.raises(TeacherError, match=message) as error:
        label(TEXTS)
    assert set(server.keys) == {f"Bearer {KEY}"} and len(set(server.passages())) < 20
    assert "Zq81" not in f"{error.value}{caplog.text}{cache.read_text()}"


def test_an_unreachable_server_is_not_needed_once_all_is_cached(label):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(TeacherError, match=r"Cannot reach 127\.0\.0\.1"):
            label(url=url)
        assert label() == label(url=url, model="small")


def test_no_redirect_or_proxy_takes_the_text_elsewhere(label, server, monkeypatch):
    with Scripted(lambda _: GOOD).running() as other:
        monkeypatch.setenv("http_proxy", other.url)
        monkeypatch.setenv("no_proxy", "")
        server.script = [Raw(307, headers={"Location": f"{other.url}/v1/chat/completions"})]
        with pytest.raises(TeacherError, match="redirects"):
            label()
    assert not other.keys


@pytest.mark.parametrize(
    "url", ["https://me:secret@localhost", "https://localhost?key=secret", "secret", "http://[secret"]
)
def test_a_bad_url_is_refused_unseen(url):
    with pytest.raises(UsageError) as error:
        Teacher(url)
    assert "secret" not in str(error.value)


def test_a_key_needs_https_or_loopback(monkeypatch):
    assert key_for(address("http://teacher.invalid")) == ""
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    assert {key_for(address(url)) for url in ("https://teacher.invalid", "http://localhost", "http://[::1]")} == {KEY}
    with pytest.raises(UsageError, match="unencrypted"):
        key_for(address("http://localhost.invalid"))
    monkeypatch.setenv(KEY_VARIABLE, "two\nlines")
    with pytest.raises(UsageError, match="Set it again"):
        key_for(address("http://localhost"))


def test_pytorch_is_not_imported():
    code = "import sys, ontoloom.training.remote.teacher; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_with_llama_cpp(tmp_path, cache, monkeypatch):
    program = shutil.which("llama-server", path=f"{sys.prefix}/llama/bin") or shutil.which("llama-server")
    if not program:
        pytest.skip("needs llama.cpp's llama-server")
    write_parrot(tmp_path / "parrot.gguf", "pump")
    with llama_server(program, tmp_path / "parrot.gguf", KEY) as url:
        with pytest.raises(TeacherError, match="wants a key"):
            labelled_by(Teacher(url), ONE, SCHEMA, cache, 0)
        monkeypatch.setenv(KEY_VARIABLE, KEY)
        documents = labelled_by(Teacher(url), [*TEXTS[:2], "The valve is shut."], SCHEMA, cache, 0)
    assert [(d.text, d.entities[0].mentions) for d in documents] == [(text, ((4, 8),)) for text in TEXTS[:2]]
