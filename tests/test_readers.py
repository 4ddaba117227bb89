import json

import pytest

from ontoloom import Document, read
from ontoloom.core import files
from ontoloom.core.document import Complete, Entity, Negatives, Relation, with_complete
from ontoloom.core.errors import InputError

PUBTATOR = (
    "7|t|Aspirin and ulcers.\n"
    "7|a|ASA caused liver and kidney damage. Zorb did not.\n"
    "7\t0\t7\tAspirin\tChemical\tD1\n"
    "7\t12\t18\tulcers\tDisease\tD2\n"
    "7\t20\t23\tASA\tChemical\tD1\n"
    "7\t31\t54\tliver and kidney damage\tDisease\tD3|D4\n"
    "7\t56\t60\tZorb\tChemical\t-1\n"
    "7\tCID\tD1\tD4\n"
    "7\tAssociation\tD2\tD1\tNovel\n\n"
)
DOCRED = {
    "title": "Ann",
    "sents": [["Ann", "Reed", "paints", "."], ["Reed", "likes", "Oslo", "."]],
    "vertexSet": [
        [{"type": "PER", "sent_id": 1, "pos": [0, 1]}, {"type": "PER", "sent_id": 0, "pos": [0, 2]}],
        [{"type": "LOC", "sent_id": 1, "pos": [2, 3]}],
    ],
    "labels": [{"h": 0, "t": 1, "r": "P551", "evidence": [1]}],
}
SPERT = {
    "tokens": ["Ann", "met", "Bo", "Hale", "."],
    "entities": [{"type": "Peop", "start": 0, "end": 1}, {"type": "Peop", "start": 2, "end": 4}],
    "relations": [{"type": "Met", "head": 0, "tail": 1}],
    "orig_id": 4,
}


@pytest.fixture
def load(tmp_path):
    def load(content, name="input.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        errors = []
        return list(read(path, on_error=errors.append)), [str(error) for error in errors]

    return load


def mentions(document):
    return [[document.text[start:end] for start, end in entity.mentions] for entity in document.entities]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_kept_exactly_in_any_encoding(load, encoding):
    text = "Irène Curie’s café was in Paris – a “small” place.\r\n\r\nIt opened in 1920, and closed soon after.\r\n"
    (document,), _ = load(text.encode(encoding))
    assert document.text == text
    assert document.entities is None


@pytest.mark.parametrize("text", ["[1] Ann wrote it.", "{braces} open this", "# not a heading, in a .txt", "1|2|3"])
def test_prose_that_opens_like_another_format_is_prose(load, text):
    assert load(text)[0][0].text == text


def test_markdown_loses_its_markup_and_none_of_its_words(load):
    source = (
        "---\ntitle: Notes\n---\n# Ann *Reed*\n\nSee [Oslo](http://example.org) &amp;\n`Lima`.\n\n- one\n\n"
        "| a | b |\n|---|---|\n| c | d |\n\n<div>inside</div>\n\n```\ncode\n```\n![a map](m.png) List<String>"
    )
    (document,), _ = load(source, "notes.md")
    expected = "Ann Reed\n\nSee Oslo & Lima.\n\none\n\na | b\n\nc | d\n\ninside\n\ncode\n\na map List<String>"
    assert document.text == expected
    assert document.meta == {"front_matter": "title: Notes"}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_pubtator(load, line_end):
    (document,), errors = load(PUBTATOR.replace("\n", line_end))
    assert not errors
    assert document.text == "Aspirin and ulcers. ASA caused liver and kidney damage. Zorb did not."
    both = ["liver and kidney damage"]
    assert mentions(document) == [["Aspirin", "ASA"], ["ulcers"], both, both, ["Zorb"]]
    assert [entity.id for entity in document.entities] == ["D1", "D2", "D3", "D4", None]
    assert document.relations == [Relation(0, 3, "CID"), Relation(1, 0, "Association", symmetric=True)]


def test_pubtator_without_annotations_is_unlabelled(load):
    (document,), _ = load("7|t|A title.\n7|a|An abstract.\n")
    assert (document.entities, document.relations) == (None, None)


def test_docred_takes_relation_names_from_beside_the_file(load, tmp_path):
    assert load(json.dumps([DOCRED]))[0][0].facts() == [("Ann Reed", "P551", "Oslo")]
    (tmp_path / "rel_info.json").write_text('{"P551": "residence"}')
    (document,), _ = load(json.dumps([DOCRED], indent=2))
    assert mentions(document) == [["Ann Reed", "Reed"], ["Oslo"]]
    assert document.facts() == [("Ann Reed", "residence", "Oslo")]
    assert document.text[slice(*document.relations[0].evidence[0])] == "Reed likes Oslo ."


def test_spert_takes_symmetry_from_beside_the_file(load, tmp_path):
    (tmp_path / "x_types.json").write_text('{"relations": {"Met": {"symmetric": true}}}')
    (document,), _ = load(json.dumps([SPERT]), "data.json")
    assert (document.id, mentions(document)) == ("4", [["Ann"], ["Bo Hale"]])
    assert document.relations == [Relation(0, 1, "Met", symmetric=True)]


def test_document_lines_come_back_as_written(load):
    entities = [Entity("A", "x", ((0, 1),), "id1", 0.5, ("id2",)), Entity("B", "😀", ((2, 3),))]
    document = Document(
        "x\u2028😀",
        "d",
        entities,
        [Relation(0, 1, "r", 0.25, ((0, 3),), 0, 0, "hedged")],
        relation_types=[("A", "r", "B")],
        complete=Complete(("A",), ()),
        negatives=Negatives(relations=(Relation(1, 0, "r"),)),
        meta={"year": 1999},
        pages=(0,),
    )
    (again,), _ = load(document.to_json() + "\n")
    assert json.loads(again.to_json()) == json.loads(document.to_json()) | {"source": again.source}


def test_absent_labels_differ_from_none_and_other_keys_are_kept(load):
    lines = '{"text": "a", "id": 1, "year": 5}\n\n{"text": "b", "entities": []}\n'
    lines += '{"text": "c", "entities": [{"type": "T", "mentions": [[0, 1]]}]}'
    documents, _ = load(lines)
    assert (documents[0].id, documents[0].meta, documents[2].entities[0].name) == ("1", {"year": 5}, "c")
    assert [d.complete.entities for d in with_complete(documents)] == [(), ("T",), ("T",)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "a"', "not valid JSON"),
        ('{"text": 5}', "$.text"),
        ('{"size": "a"}', 'no "text" key'),
        ('{"text": "\\ud800"}', "surrogate"),
        ('{"text": "a", "entities": [{"type": "T", "mentions": [[0, 9]]}]}', "[0, 9]"),
        ('{"text": "a", "relations": [{"type": "r", "head": 0, "tail": 1}]}', "points at entity 0"),
        ('{"tokens": ["a"], "entities": [{"type": "T", "start": 0, "end": 4}]}', "tokens 0 to 4"),
        ('{"text": "a", "meta": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named_and_its_neighbours_are_read(load, line, cause):
    documents, (error,) = load(f'{{"text": "one"}}\n{line}\n{{"text": "three"}}\n', "in.jsonl")
    assert [document.text for document in documents] == ["one", "three"]
    assert "in.jsonl, line 2" in error
    assert cause in error


@pytest.mark.parametrize(("old", "new", "line"), [("0\t7\tAspirin", "1\t8\tAspirin", 3), ("D1\tD4", "D1\tD9", 8)])
def test_a_bad_pubtator_article_is_named_and_the_next_is_read(load, old, new, line):
    documents, (error,) = load(PUBTATOR.replace(old, new) + PUBTATOR)
    assert len(documents) == 1
    assert f"line {line}:" in error


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.txt", "empty"),
        (b" \r\n", "a.txt", "empty"),
        (bytes(range(256)) * 9, "a.txt", "binary"),
        (b"{\\rtf1 Hello}", "a.txt", "RTF"),
        (b"[]", "a.json", "no documents"),
        (b'[{"text": "a"},', "a.json", "line 1"),
        (b">" * 500 + b" deep", "a.md", "nested"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_unreadable_file_gives_one_error(load, content, name, cause):
    documents, (error,) = load(content, name)
    assert not documents
    assert name in error
    assert cause in error


def test_a_file_past_the_size_limit_is_refused(load, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 4)
    assert "Split it" in load("too long")[1][0]


def test_errors_are_raised_unless_they_are_taken(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        list(read(tmp_path / "missing.txt"))
    with pytest.raises(InputError, match="holds no documents"):
        list(read(tmp_path))


def test_folders_are_read_in_order_once_and_without_hidden_files(tmp_path):
    (tmp_path / "b").mkdir()
    for name in ("c.txt", "b/inner.txt", "a.txt", ".hidden"):
        (tmp_path / name).write_text(name)
    (tmp_path / "b/loop").symlink_to(tmp_path)
    assert [document.text for document in read(tmp_path)] == ["a.txt", "b/inner.txt", "c.txt"]


@pytest.mark.parametrize(("encoding", "is_guess"), [("utf-8", False), ("utf-16", False), ("gb18030", True)])
def test_a_guessed_encoding_is_named(tmp_path, caplog, encoding, is_guess):
    (tmp_path / "a.txt").write_text("He was born in Mediaș, and raced for ten years.", encoding)
    list(read(tmp_path / "a.txt"))
    assert ("a.txt: not UTF-8, and taken for" in caplog.text) == is_guess


def test_both_files_of_a_brat_document_give_it_once(tmp_path):
    (tmp_path / "a.txt").write_text("Aspirin helps.")
    (tmp_path / "a.ann").write_text("T1\tDrug 0 7\tAspirin\n")
    assert [document.entities[0].name for document in read(*sorted(tmp_path.iterdir()))] == ["Aspirin"]
