"""Reference lists, citation marks and tables give no facts of their own, and prose is never taken for them."""

import logging
import subprocess
import sys
import textwrap

import pytest

import ontoloom
from ontoloom.core.document import Document, Entity, Relation
from ontoloom.runtime.citations import citation_marks
from ontoloom.runtime.grids import table_rows, without_facts_across
from ontoloom.runtime.layout import layout_of
from ontoloom.runtime.references import reference_lists

PROSE = "Ada Lovelace was born in London, where she wrote about machines."
STYLES = {
    "vancouver": [
        "1. Okafor N, Lind PK, et al. Aspirin is linked to ulcers in the old. J Gut Res. 2011;12(3):45-9.",
        "2. Berg A. Ulcers of the stomach. Lancet. 1998 Mar;351:10-2.",
    ],
    "apa": [
        "Okafor, N., & van der Lind, P. (2011). Engines of the nineteenth century. Oxford: Harbour Press.",
        "World Health Organization (1998). Ulcers of the stomach. Geneva.",
    ],
    "acl": [
        "Ngozi Okafor and Per Lind. 2011. Reading tables with small networks. In Proceedings of TABLES.",
        "Anna Berg. 1998a. A grammar of engines. Harbour Press.",
    ],
    "ieee": [
        "[1] N. Okafor and P. Lind, “What we know is that engines fail,” Engines, vol. 3, pp. 1-9, 2011.",
        "[2] A. Berg, A Grammar of Engines. Oslo: Harbour Press, 1998.",
    ],
    "web": ['^ "Engines". example.org. Retrieved 2011-05-22.', "Berg 1998, p. 53."],
}
LIST = "References\n\n" + "\n\n".join(STYLES["apa"])


def listed(text):
    return [text[slice(*span)] for span in reference_lists(text)]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("between", ["\n\n", "\n", "\r\n"])
@pytest.mark.parametrize("heading", ["References", "## 7. BIBLIOGRAPHY", "**Works cited:**", "Sources\n-------"])
def test_a_reference_list_ends_at_its_last_entry(style, between, heading):
    references = between.join([heading, *STYLES[style]])
    assert listed(between.join([PROSE, references, "Appendix", PROSE])) == [references]


def test_entries_may_be_wrapped():
    references = "\n".join(["References", *(textwrap.fill(entry, 44) for entry in STYLES["vancouver"])])
    assert listed(f"{PROSE}\n\n{references}\n{textwrap.fill(PROSE, 44)}") == [references]


@pytest.mark.parametrize("remark", [PROSE, "Acme bought Beta in 2001.", "Acme, a maker of pumps, bought Beta."])
def test_prose_among_entries_is_read(remark):
    first, second = STYLES["apa"]
    assert listed(f"Notes\n\n{first}\n\n{remark}\n\n{second}") == [f"Notes\n\n{first}", second]


@pytest.mark.parametrize(
    "line",
    [
        PROSE,
        "1. Okafor (2011) argues for a later date.",
        "Marie Curie, a chemist, died on July 4, 1934.",
        "In 1990, Acme moved to Oslo.",
        "However, the plant was closed in March, 2011.",
        "Acme, the supplier, moved to Oslo; see https://example.org/news.",
        "Decision: Move the plant. See https://example.org/plan.",
        "Dr. A. Berg founded Acme in Oslo, 2011.",
        "Acme Corp. bought Beta (2011).",
        "Oslo, 2011: Acme opened a plant.",
        "Dr. Anna Berg, Harbour Press, Oslo",
    ],
)
@pytest.mark.parametrize("heading", ["Notes", "References"])
def test_a_heading_alone_makes_no_reference_list(heading, line):
    assert listed("\n\n".join([heading, line, line, line])) == []


def test_entries_without_a_heading_are_read():
    assert listed("\n\n".join(STYLES["apa"] * 3)) == []


@pytest.mark.parametrize(
    ("text", "has_references", "marks"),
    [
        ("It binds [12], [3, 5-7] or folds.[^2]", False, {"[12]", "[3, 5-7]", "[^2]"}),
        (
            "It binds (Berg et al., 2019; Lind and Okafor, 2004a).",
            False,
            {"Berg et al., 2019", "Lind and Okafor, 2004a"},
        ),
        ("As de Lind et al. (2019) saw (see Berg 2001, p. 4).", False, {"de Lind et al. (2019)", "Berg 2001, p. 4"}),
        ("It binds (3,4) or folds (Berg, 2001) (May 2004).", True, {"(3,4)", "Berg, 2001"}),
        ("Berg (45) won gold (Athens, 2004) and saw Titanic (1997).", False, set()),
        ("Calix[4]arene, [1,2,4]triazole, [3H]-thymidine and [0, 1] in [1990].", True, set()),
    ],
)
def test_citation_marks(text, has_references, marks):
    assert {text[slice(*span)] for span in citation_marks(text, has_references)} == marks


@pytest.mark.parametrize("table", ["Ann | Oslo\n\nBob | Rome", "| Ann | Oslo |\n|---|---|\n| Bob | Rome |"])
def test_a_row_is_tied_only_to_itself_and_to_the_line_above_its_table(table):
    text = f"Eve saw Bern.\n\nStaff of Acme\n\n{table}\n\nKim left."
    names = ["Eve", "Bern", "Acme", "Ann", "Oslo", "Bob", "Rome", "Kim"]
    entities = [Entity("Thing", name, ((text.index(name), text.index(name) + len(name)),)) for name in names]
    kept = [("Eve", "Bern"), ("Ann", "Oslo"), ("Bob", "Acme"), ("Kim", "Eve")]
    relations = [
        Relation(names.index(head), names.index(tail), "near", head_mention=0, tail_mention=0)
        for head, tail in [*kept, ("Ann", "Rome"), ("Eve", "Oslo"), ("Kim", "Rome")]
    ]
    document = without_facts_across(table_rows(text), Document(text, entities=entities, relations=relations))
    assert [(head, tail) for head, _, tail in document.facts()] == kept


def test_a_lone_line_with_bars_is_a_row_only_if_it_is_a_menu():
    assert len(table_rows(f"Home | About | Contact\n\n{PROSE}")) == 1
    assert table_rows("We compare P(a | b) with P(b | a).") == []


@pytest.mark.parametrize(
    "unit", [" ", "\n", " \n", "Notes\n", "(Aa ", "[1,", "{", "“", "a | ", ". \t", "Aa et al. ", "Aa, 2001.\n", "-"]
)
def test_a_list_is_found_before_a_long_run_of_anything(unit):
    text = f"{LIST}\n\n{unit * (200_000 // len(unit))}"
    assert layout_of(text).references[0][0] == layout_of(LIST).references[0][0]


def test_no_name_is_taken_from_a_list_or_a_mark_or_across_a_border(general, caplog):
    foreign = "Martin, P. (2001). Les écoles de la ville resteront fermées pendant toute la semaine. Paris."
    references = "\n\n".join([LIST, *[foreign] * 40])
    text = f"{PROSE[:-1]} (Okafor et al., 2011) [12].\n\nNew\n\nYork | City\n\nLos | Angeles\n\n{references}"
    with caplog.at_level(logging.INFO, "ontoloom"):
        document, _ = general.stream([text, text])
    assert document.text == text
    assert [(text[slice(*passage.span)], passage.part) for passage in document.unread] == [(references, "references")]
    assert caplog.messages == ["No facts are taken from the reference lists of 2 documents."]
    for start, end in (span for entity in document.entities for span in entity.mentions):
        assert end <= text.index(LIST)
        assert not any(part in text[start:end] for part in ("Okafor", "2011", "12", "\n", "|"))


def test_given_entities_are_classified_wherever_they_stand(general):
    entities = [Entity("Location", "Oxford"), Entity("Organization", "Harbour Press")]
    document = general.extract(Document(LIST, entities=entities, pairs=((1, 0),)), given_entities=True)
    assert (document.unread, document.pairs) == ((), ((1, 0),))


def test_a_reference_list_in_markdown_is_no_error(tmp_path):
    paper, out = tmp_path / "paper.md", tmp_path / "out.jsonl"
    paper.write_text("\n".join(["# Engines", PROSE, "## References", *STYLES["vancouver"]]))
    subprocess.run([sys.executable, "-m", "ontoloom", "extract", paper, "-o", out], check=True)
    (document,) = ontoloom.read(out)
    assert [passage.span for passage in document.unread] == [(document.text.index("References"), len(document.text))]
