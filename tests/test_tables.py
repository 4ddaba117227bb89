import csv
import datetime
import decimal
import gzip
import io
import json

import pyarrow
import pyarrow.parquet
import pytest
import xlsxwriter
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from made_files import loaded

from ontoloom import Schema
from ontoloom.formats import archives
from ontoloom.formats.documents import parquet
from ontoloom.formats.knowledge.reading import copy_claims, read_claims

HEADER = ["PMID", "Title", "Abstract", "year"]
ROWS = [
    ["7", "Café study", 'Aspirin, a drug, "causes" Ménière’s disease; rarely.\nIt passes.', "1999"],
    ["8", "Naïve patients", "", ""],
]
EXPECTED = [("7", f"Café study\n\n{ROWS[0][2]}", {"year": "1999"}), ("8", "Naïve patients", None)]
PROSE = "Aspirin can cause ulcers in those who take it daily."


def table(rows, separator=",", end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def as_parquet(columns):
    content = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns), content)
    return content.getvalue()


RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
SAVED = {
    "clean.csv": table([HEADER, *ROWS]),
    "with bom.csv": table([HEADER, *ROWS], end="\r\n").encode("utf-8-sig"),
    "semicolons.csv": table([HEADER, *ROWS], ";", "\r\n").encode("cp1252"),
    "unicode.txt": table([HEADER, *ROWS], "\t", "\r\n").encode("utf-16"),
    "declared.csv": "sep=|\n" + table([HEADER, *ROWS], "|"),
    "titled.csv": table([["Notes"], ["Exported", "May"], [], HEADER, [""] * 4, ROWS[0], [], ROWS[1]], ";"),
    "case.tsv": table([["pmid", " TITLE ", "abstract", "year"], *ROWS], "\t"),
    "sheets.xlsx": workbook([["Ours"], [], HEADER, [7, *ROWS[0][1:3], 1999]], [], [HEADER, ROWS[1]]),
    "a.parquet": as_parquet(pyarrow.Table.from_pylist(RECORDS)),
    "a.json": json.dumps(RECORDS, indent=2),
    "a.jsonl": "\n".join(json.dumps({key: value for key, value in record.items() if value}) for record in RECORDS),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_corpus_as_people_save_it(tmp_path, name):
    documents, errors = loaded(tmp_path, SAVED[name], name)
    assert ([(d.id, d.text, d.meta) for d in documents], errors) == (EXPECTED, [])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("肺炎可以引起咳嗽和发热，需要及时治疗。", "gb18030"),
        ("Naïve Bayes at 5 µg – 10 °C", "cp1252"),
        ("Caféine treats Behçet and Ménière’s disease", "cp1252"),
        ("Aspiryna może powodować wrzody żołądka u części pacjentów.", "cp1250"),
    ],
)
def test_short_tables_and_schemas_in_older_encodings(tmp_path, text, encoding):
    assert loaded(tmp_path, f"id,text\n1,{text}\n".encode(encoding), "a.csv")[0][0].text == text
    (tmp_path / "a.yaml").write_bytes(f"entity_types:\r\n- name: {text}\r\n".encode(encoding))
    assert Schema.load(tmp_path / "a.yaml").entity_types[0].name == text


@pytest.mark.parametrize(
    ("record", "text"),
    [
        ({"Title": "A title", "TEXT": "Short.", "body": PROSE}, "Short."),
        ({"Full text": PROSE, "title": "A title", "abstract": "Short."}, f"A title\n\nShort.\n\n{PROSE}"),
        ({"document": "a.pdf", "Befund": PROSE, "link": "https://example.org/" + "a" * 50}, PROSE),
        ({"notes": PROSE.upper(), "content": PROSE}, PROSE),
        ({"n": "1", "description": "Short."}, "Short."),
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_tables_and_records_choose_their_text_alike(tmp_path, record, text, name):
    content = table([record, record.values()]) if name == "a.csv" else json.dumps(record)
    (document,), _ = loaded(tmp_path, content, name)
    assert (document.text, document.id) == (text, f"{tmp_path / name}:1")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["cause", "remedy", "n"], [PROSE, PROSE, 1]], "'cause', 'remedy' could each be the text"),
        ([["drug", "dose"], ["Aspirin", 5]], "no text among 'drug', 'dose'"),
        ([[1, PROSE], [2, PROSE]], "no header"),
        ([["n", "kind", "Befund"], [1, "x", "y"], [2, "note", "z"]], "no text among 'n', 'kind', 'Befund'"),
        ([["text"]], "holds no documents"),
    ],
)
def test_a_table_without_a_clear_text_says_what_it_has(tmp_path, rows, cause):
    documents, (error,) = loaded(tmp_path, table(rows), "a.csv")
    assert not documents
    assert cause in error


def test_bad_rows_are_named_and_no_id_is_given_twice(tmp_path):
    documents, errors = loaded(tmp_path, "id,text\n1,One.\n2,\n3,Three, four.\n1.0,Again.\n,Last.\n", "a.csv")
    assert [document.id for document in documents] == ["1", "1#2", f"{tmp_path / 'a.csv'}:5"]
    assert "line 3: there is no text under 'text'" in errors[0]
    assert "line 4: 3 cells" in errors[1]


def test_a_single_column_is_never_divided_and_a_cell_may_be_long(tmp_path):
    texts = ["One, two; three.", '"Yes" she said, twice.', PROSE * 3000]
    assert [d.text for d in loaded(tmp_path, "\n".join(["Text", *texts]), "a.csv")[0]] == texts
    assert loaded(tmp_path, table([["id", "text"], [1, texts[2]]]), "a.csv")[0][0].text == texts[2]


def test_a_stray_quotation_mark_does_not_join_rows(tmp_path):
    documents, _ = loaded(tmp_path, 'id\ttext\n1\t"Unclosed\n2\tA pipe of 5"\n', "a.tsv")
    assert [document.text for document in documents] == ['"Unclosed', 'A pipe of 5"']


def test_prose_that_opens_like_a_header_is_prose(tmp_path):
    text = "Title, abstract, body\nare the parts, in order, of a paper.\n"
    assert [document.text for document in loaded(tmp_path, text, "a.txt")[0]] == [text]


def test_a_sheet_without_text_is_named_and_the_next_is_read(tmp_path):
    (document,), (error,) = loaded(tmp_path, workbook([["a", "b"], [1, 2]], [["text"], ["One."]]), "a.xlsx")
    assert document.text == "One."
    assert "sheet 'Sheet1'" in error


def test_a_sheet_with_a_cell_far_away_is_refused(tmp_path):
    (error,) = loaded(tmp_path, workbook({0: ["text"] * 30, 1_000_000: ["Stray."]}), "a.xlsx")[1]
    assert "1,000,001 rows and 30 columns" in error


def test_a_text_that_many_cells_share_counts_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 2**20)
    assert len(loaded(tmp_path, workbook([["text"], *[["a" * 2**14]] * 60]), "a.xlsx")[0]) == 60
    assert "when unpacked" in loaded(tmp_path, workbook([["text"], *[["a" * 2**14]] * 70]), "a.xlsx")[1][0]


def test_the_title_of_a_list_of_documents_does_not_pass_for_their_text(tmp_path):
    documents, (error,) = loaded(tmp_path, json.dumps({"title": "Hits", "data": [{"body": PROSE}]}), "a.json")
    assert not documents
    assert "under 'data'" in error


def test_parquets_values_become_json(tmp_path):
    values = {"day": datetime.date(2020, 1, 2), "sum": decimal.Decimal("1.5"), "nan": float("nan"), "tags": ["a"]}
    columns = {"text": ["One."], "at": pyarrow.array([1], "timestamp[ns]")} | {k: [v] for k, v in values.items()}
    (document,), _ = loaded(tmp_path, as_parquet(columns), "a.parquet")
    assert document.meta == {"at": "1970-01-01T00:00:00", "day": "2020-01-02", "sum": "1.5", "tags": ["a"]}


@pytest.mark.parametrize("texts", [["a" * 2**21], ["a" * 2**12] * 2**9], ids=["large", "repeated"])
def test_parquet_past_the_limit_is_refused(tmp_path, monkeypatch, texts):
    monkeypatch.setattr(parquet, "MAX_UNPACKED_BYTES", 2**20)
    documents, (error,) = loaded(tmp_path, as_parquet({"text": texts}), "a.parquet")
    assert not documents
    assert "when unpacked" in error


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "head,relation,tail\na,r,b\nc,r,d\n"),
        ("a.spo", "a\tr\tb\nc\tr\td\n"),
        ("a.nt", "<x:a> <x:r> <x:b> .\n<x:c> <x:r> <x:d> .\n"),
    ],
)
def test_a_packed_knowledge_graph_is_read_and_its_part_is_packed(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    (packed := tmp_path / f"{name}.gz").write_bytes(gzip.compress(text.encode()))
    first, second = read_claims(tmp_path / name)
    assert list(read_claims(packed)) == [first, second]
    copy_claims(packed, tmp_path / "part.gz", first.__eq__)
    assert gzip.decompress((tmp_path / "part.gz").read_bytes()).decode().splitlines() == text.splitlines()[:-1]


CELL = st.text('ab ,;\t\n"é', min_size=1, max_size=8).map(lambda text: f"x{text}y")


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=st.lists(st.tuples(CELL, CELL), min_size=1, max_size=4), separator=st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_comes_back(tmp_path, rows, separator):
    # A cell with both could as well be two rows with stray quotation marks.
    assume(separator != "\t" or not any("\t" in cell and "\n" in cell for row in rows for cell in row))
    documents, errors = loaded(tmp_path, table([("text", "other"), *rows], separator).encode("utf-8-sig"), "a.csv")
    assert ([(document.text, document.meta["other"]) for document in documents], errors) == (rows, [])


VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["text", "id", "a"]), inner),
    max_leaves=4,
)


@settings(max_examples=50, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.dictionaries(st.sampled_from(["title", "body", "id", "Text", "a"]), VALUES, max_size=3),
        min_size=1,
        max_size=4,
    )
)
def test_each_record_gives_a_document_or_an_error(tmp_path, records):
    documents, errors = loaded(tmp_path, "\n".join(map(json.dumps, records)), "a.jsonl")
    assert len(documents) + len(errors) == len(records)
    assert len({document.id for document in documents}) == len(documents)
