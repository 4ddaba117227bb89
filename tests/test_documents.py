import gzip
import io
import json
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from made_files import at, docx, loaded, pdf, run, text_of, zipped

from ontoloom import read
from ontoloom.core import files
from ontoloom.formats import archives
from ontoloom.formats.documents import xml_files

ARTICLE = """<PubmedArticle><MedlineCitation><PMID>{}</PMID><Article>
<Journal><JournalIssue><PubDate><Year>2018</Year></PubDate></JournalIssue><Title>The Lancet</Title></Journal>
<ArticleTitle>Aspirin in <i>Ménière</i> disease.</ArticleTitle><ELocationID EIdType="doi">10.1/x</ELocationID>
<Abstract><AbstractText Label="AIM">To block H<sub>2</sub> receptors.</AbstractText>
<AbstractText Label="RESULTS">It failed.</AbstractText><CopyrightInformation>Ours.</CopyrightInformation></Abstract>
<AuthorList><Author><LastName>Reed</LastName><ForeName>Ann</ForeName></Author></AuthorList></Article>
<CommentsCorrectionsList><CommentsCorrections><PMID>99</PMID></CommentsCorrections></CommentsCorrectionsList>
<MeshHeadingList><MeshHeading><DescriptorName>Aspirin</DescriptorName></MeshHeading></MeshHeadingList>
</MedlineCitation></PubmedArticle>"""
PUBMED = f"<PubmedArticleSet>{ARTICLE.format(7)}{ARTICLE.format(8)}</PubmedArticleSet>"
RECORD = """PMID- {}
DP  - 2018 May
TI  - Aspirin in Ménière disease.
LID - 10.1/x [doi]
AB  - AIM: To block H2 receptors. RESULTS:
      It failed.
FAU - Reed, Ann
AU  - Reed A
JT  - The Lancet
MH  - *Aspirin/adverse effects

"""
MEDLINE = RECORD.format(7) + RECORD.format(8)
JATS = """<?xml version="1.0"?><!DOCTYPE article SYSTEM "absent.dtd"><article><front><article-meta>
<article-id pub-id-type="pmc">5</article-id><title-group><article-title>On TNF-&alpha;</article-title></title-group>
<abstract><p>In short.</p></abstract></article-meta></front><body><sec><label>1</label><title>Results</title>
<p>Aspirin<sup><xref ref-type="bibr">3</xref></sup> helps <table-wrap><label>Table 1</label><caption><p>Doses.</p>
</caption><table><tr><td>Aspirin</td><td>10<sup>3</sup> mg</td></tr></table></table-wrap>a little.</p></sec></body>
<back><ack><p>Thanks.</p></ack><ref-list><ref>Another paper.</ref></ref-list></back></article>"""
HTML = """<!DOCTYPE html><html><head><title>Drugs</title><style>p {}</style></head><body class="has-sidebar">
<header><a href="/">Home</a></header><nav>Contents</nav><div class="menu"><a href="/a">About</a></div>
<main><h1>Aspirin</h1><p>It <b>thin</b>s blood.<sup><a href="#n1">[1]</a></sup><br>Take &lt; 2.<script>x()</script>
<table><tr><th>Drug<th>Effect<tr><td>Aspirin<td><ul><li>Ulcer<li>Rash</ul></table><pre>a
  b</pre></main><div class="sidebar">Ann Reed wrote <a href="/r">this</a> in Oslo.</div><div>Short.</div>
<footer>Imprint</footer></body></html><p>Added later."""
WORD = docx(
    f"""<w:p>{run("Aspirin")}<w:r><w:footnoteReference w:id="2"/></w:r><w:del>{run(" never")}</w:del>
    <w:ins>{run(" often")}</w:ins><w:r><w:instrText>PAGEREF</w:instrText><mc:AlternateContent>
    <mc:Choice><w:posOffset>12</w:posOffset><w:txbxContent><w:p>{run("A box.")}</w:p></w:txbxContent></mc:Choice>
    <mc:Fallback><w:txbxContent><w:p>{run("A box.")}</w:p></w:txbxContent></mc:Fallback></mc:AlternateContent></w:r>
    <w:hyperlink>{run(" lowers TNF")}</w:hyperlink><w:r><w:noBreakHyphen/><w:sym w:font="Symbol" w:char="F061"/></w:r>
    </w:p><w:tbl><w:tr><w:tc><w:p>{run("Dose")}</w:p></w:tc><w:tc><w:p>{run("5 mg")}</w:p></w:tc></w:tr></w:tbl>
    <w:sdt><w:sdtContent><w:p>{run("The end.")}</w:p></w:sdtContent></w:sdt>""",
    f'<w:footnote w:id="2"><w:p>{run("A note.")}</w:p></w:footnote>',
)
SAMPLES = {
    "a.xml": PUBMED.encode(),
    "a.nbib": MEDLINE.encode(),
    "a.nxml": JATS.encode(),
    "a.html": HTML.encode(),
    "a.docx": WORD,
    "a.pdf": pdf([at(60, 200, "Aspirin helps.")]),
    "a.csv": b'id,text\n7,"One, two."\n8,Three.\n',
    "a.jsonl": b'{"text": "One."}\n{"body": "Two.", "n": [1]}\n',
    "a.md": b"# One\n\n*Two* | three\n--|--\n[a](b) | c\n",
}


def contents(documents):
    return [(document.text, document.meta, document.pages) for document in documents]


@pytest.mark.parametrize("content", [PUBMED, MEDLINE, MEDLINE.replace("\n", "\r\n").encode("utf-8-sig")])
def test_pubmed_xml_and_medline_give_the_same_documents(tmp_path, content):
    documents, errors = loaded(tmp_path, content, "a.txt")
    assert ([document.id for document in documents], errors) == (["7", "8"], [])
    assert documents[0].text == "Aspirin in Ménière disease.\n\nAIM: To block H2 receptors. RESULTS: It failed."
    meta = {"journal": "The Lancet", "year": 2018, "doi": "10.1/x", "authors": ["Reed, Ann"], "mesh": ["Aspirin"]}
    assert documents[0].meta == meta


def test_a_citation_without_text_and_a_file_cut_short_are_named(tmp_path):
    empty = "<PubmedArticle><MedlineCitation><PMID>6</PMID></MedlineCitation></PubmedArticle>"
    documents, errors = loaded(tmp_path, PUBMED.replace(">", f">{empty}", 1)[:-100], "a.xml")
    assert [document.id for document in documents] == ["7"]
    assert "PMID 6 has neither" in errors[0]
    assert "not valid XML" in errors[1]


def test_xml_is_held_a_record_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(xml_files, "MAX_TAGS", 10_000)
    content = f"<PubmedArticleSet>{ARTICLE * 400}</PubmedArticleSet>".encode()
    records = xml_files.records("a.xml", io.BytesIO(content), ["PubmedArticle"])
    assert max(record.getparent().index(record) for record in records) == 1
    assert "over 10,000 tags" in loaded(tmp_path, JATS.replace("In short.", "<b/>" * 10_001), "a.xml")[1][0]


def test_jats(tmp_path):
    (document,), _ = loaded(tmp_path, JATS, "a.nxml")
    assert document.id == "PMC5"
    assert document.text.split("\n\n") == [
        *("On TNF-α", "In short.", "1 Results", "Aspirin helps a little.", "Table 1 Doses.", "Aspirin | 10^3 mg"),
        "Thanks.",
    ]


def test_bioc_goes_to_its_reader(tmp_path):
    passage = "<passage><offset>0</offset><text>Aspirin helps.</text></passage>"
    (document,), _ = loaded(tmp_path, f"<collection><document><id>3</id>{passage}</document></collection>", "a.xml")
    assert (document.id, document.text) == ("3", "Aspirin helps.")


def test_html_loses_its_menus_and_none_of_its_text(tmp_path):
    (document,), _ = loaded(tmp_path, HTML, "page")
    assert document.meta == {"title": "Drugs"}
    assert document.text.split("\n\n") == [
        *("Aspirin", "It thins blood.\nTake < 2.", "Drug | Effect", "Aspirin | Ulcer; Rash", "a\n  b"),
        *("Ann Reed wrote this in Oslo.", "Short.", "Added later."),
    ]


def test_a_table_that_lays_out_a_page_keeps_its_paragraphs(tmp_path):
    long = "A sentence. " * 50 + "End."
    assert text_of(tmp_path, f"<table><tr><td>Side<td><p>{long}<p>Next.</table>", "a.htm") == f"Side\n\n{long}\n\nNext."


def test_word_with_a_note_a_box_tracked_changes_and_a_table(tmp_path):
    expected = ["Aspirin often lowers TNF-α", "A note.", "A box.", "Dose | 5 mg", "The end."]
    assert text_of(tmp_path, WORD, "a.docx").split("\n\n") == expected


@pytest.mark.parametrize("name", SAMPLES)
def test_gzip_and_standard_input_give_the_files_documents(tmp_path, monkeypatch, name):
    plain, errors = loaded(tmp_path, SAMPLES[name], name)
    assert plain and not errors
    assert contents(loaded(tmp_path, gzip.compress(SAMPLES[name]), f"{name}.gz")[0]) == contents(plain)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAMPLES[name])))
    piped = list(read("-"))
    assert contents(piped) == contents(plain)
    assert [(d.id, d.source) for d in piped] == [(None if name in d.id else d.id, None) for d in plain]


@pytest.mark.parametrize("declaration", ['"Expanded"', 'SYSTEM "{}"'])
def test_entities_are_neither_expanded_nor_fetched(tmp_path, declaration):
    (tmp_path / "other.txt").write_text("Fetched")
    entity = f"[<!ENTITY e {declaration.format((tmp_path / 'other.txt').as_uri())}>]"
    documents, (error,) = loaded(
        tmp_path, JATS.replace('SYSTEM "absent.dtd"', entity).replace("&alpha;", "&e;"), "a.xml"
    )
    assert not documents
    assert "&e; is never expanded" in error


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt.gz", gzip.compress(b"a" * 2**21), "1 MB when unpacked"),
        ("a.txt.gz", gzip.compress(b"Aspirin helps.")[:-9], "damaged gzip"),
        ("a.docx", docx(" " * 2**21), "1 MB when unpacked"),
        ("a.xlsx", zipped({"xl/sharedStrings.xml": " " * 2**21}), "1 MB when unpacked"),
        ("a.docx", WORD[:-30], "not a readable"),
        ("a.docx", docx("<w:p/>"), "no text"),
        ("a.docx", docx("<w:p>" * 300 + "</w:p>" * 300), "nested over 256"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "old Office format"),
        ("a.zip", zipped({"a.txt": "Text."}), "Unpack it"),
        ("a.html", "<div>" * 300 + "Deep.", "nested over 256"),
        ("a.html", "<script>load()</script>", "no text"),
        ("a.xml", "<rss><item>Text.</item></rss>", "<rss> is not PubMed"),
        ("a.json", '{"text": "a", "b": ' + "[" * 101 + "]" * 101 + "}", "over 100 levels"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 2**20)
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 2**20)
    documents, (error,) = loaded(tmp_path, content, name)
    assert not documents
    assert name in error
    assert cause in error


@pytest.mark.parametrize("tag", ["div", "b", "tr"])
def test_the_deepest_page_that_is_allowed_is_read(tmp_path, tag):
    assert text_of(tmp_path, f"<{tag}><span>" * 126 + "Deep.", "a.html") == "Deep."


def test_reading_text_imports_no_other_formats_library(tmp_path):
    (tmp_path / "a.txt").write_text("Aspirin helps.")
    code = "import sys, ontoloom; list(ontoloom.read(sys.argv[1])); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).split()
    assert not {"lxml", "markdown_it", "pyarrow", "pypdfium2", "python_calamine"} & set(modules)


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(place=st.floats(0, 1), cut=st.integers(0, 30), junk=st.text('"<>/&;,\t\n-{}[]\0é1 ', max_size=4))
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path, name, place, cut, junk):
    start = int(place * len(content := SAMPLES[name]))
    documents, errors = loaded(tmp_path, content[:start] + junk.encode() + content[start + cut :], name)
    assert documents or errors
    assert all(name in error and "\n" not in error for error in errors)
    assert all(json.loads(document.to_json())["source"].endswith(name) for document in documents)


TREES = st.recursive(
    st.text("abé1", min_size=1, max_size=3),
    lambda inner: st.builds(
        lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag}>",
        st.sampled_from(["p", "b", "sup", "table", "tr", "td", "li", "pre", "fig", "label", "fn"]),
        st.lists(inner, max_size=3),
    ),
    max_leaves=12,
)


@pytest.mark.parametrize("frame", ["<html><body>x{}</body></html>", "<article><body>x{}</body></article>"])
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(tree=TREES)
def test_no_nesting_of_markup_loses_a_letter(tmp_path, frame, tree):
    written = "".join(part.rpartition(">")[2] for part in f"x{tree}".split("<"))
    assert sorted(filter(str.isalnum, text_of(tmp_path, frame.format(tree), "a.xml"))) == sorted(written)
