from collections import Counter
from itertools import chain

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from made_files import SCAN, at, block, loaded, pdf, text_of

from ontoloom.formats.documents.pdf import pieces

LEFT = ["Aspirin is an old drug, and", "it is still taken for pain,", "though it can cause ulcers,"]
RIGHT = ["which heal when the patient", "stops taking it for a month", "or more."]


@pytest.mark.parametrize(
    "order", [lambda a, b: a + b, lambda a, b: b + a, lambda a, b: list(chain(*zip(a, b, strict=True)))]
)
def test_two_columns_are_read_down_in_whatever_order_they_are_drawn(tmp_path, order):
    page = [at(150, 200, "A title across both columns", 14), *order(block(60, 250, LEFT), block(250, 250, RIGHT))]
    assert text_of(tmp_path, pdf(page), "a.pdf") == "A title across both columns\n\n" + " ".join(LEFT + RIGHT)


@pytest.mark.parametrize(
    ("above", "below", "elsewhere", "whole"),
    [
        ("hyper-", "tension", "", "hypertension"),
        ("drug-", "induced", "", "drug-induced"),
        ("IL-", "6", "", "IL-6"),
        ("non-", "Hodgkin", "", "non-Hodgkin"),
        ("co-", "operate", "We co-operate.", "co-operate"),
        ("co-", "operate", "We cooperate.", "cooperate"),
        ("gene-", "drug", "A gene, a drug.", "gene-drug"),
        ("with-", "out", "Go with it, or out.", "without"),
        ("pre-", "and post-war", "", "pre- and post-war"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_goes_unless_it_belongs_to_the_word(tmp_path, above, below, elsewhere, whole):
    page = [*block(60, 200, [f"This is about {above}", f"{below} alone."]), at(60, 300, elsewhere)]
    assert text_of(tmp_path, pdf(page), "a.pdf").split("\n")[0] == f"This is about {whole} alone."


def test_a_sentence_runs_on_past_a_footnote_a_page_number_and_a_header(tmp_path):
    def page(number, *content):
        return [at(60, 40, f"Journal of Drugs {number}"), *content, at(300, 770, str(number))]

    first = page(7, *block(60, 600, LEFT), at(60, 700, "A note.", 7))
    (document,), _ = loaded(
        tmp_path, pdf(first, page(8, *block(60, 100, RIGHT)), [], page(10, at(60, 200, "End."))), "a"
    )
    assert document.text == "A note.\n\n" + " ".join(LEFT + RIGHT) + "\n\nEnd."
    assert document.pages == (0, document.text.index("which"), *[document.text.index("End.")] * 2)


def test_first_lines_that_differ_in_a_number_are_no_header(tmp_path):
    pages = [
        [at(60, 50, f"Pump P-10{n} leaks."), at(60, 90, f"Valve {n} is shut."), at(60, 300, "So.")] for n in (1, 2)
    ]
    assert text_of(tmp_path, pdf(*pages), "a.pdf").split("\n\n") == [
        *("Pump P-101 leaks.", "Valve 1 is shut.", "So.", "Pump P-102 leaks.", "Valve 2 is shut.", "So.")
    ]


def test_a_wide_table_above_two_columns_keeps_its_rows(tmp_path):
    rows = [("Drug", "Dose", "Effect"), ("Aspirin", "500 mg", "Ulcer"), ("Heparin", "5 ml", "Bleeding")]
    table = [
        at(x, 200 + 14 * n, cell) for n, row in enumerate(rows) for x, cell in zip((60, 160, 300), row, strict=True)
    ]
    text = text_of(tmp_path, pdf([*table, *block(60, 260, LEFT), *block(250, 260, RIGHT)]), "a.pdf")
    assert text.split("\n\n") == [*map(" | ".join, rows), " ".join(LEFT + RIGHT)]


def test_cells_of_several_lines_stay_in_their_row(tmp_path):
    page = [
        *block(60, 200, ["Acetylsalicylic acid as", "a tablet"]),
        *block(250, 200, ["Ulcers of the stomach and", "bleeding"]),
        *block(60, 230, ["Heparin given under the", "skin"]),
        *block(250, 230, ["Bruises around the place"]),
    ]
    assert text_of(tmp_path, pdf(page), "a.pdf").split("\n\n") == [
        "Acetylsalicylic acid as a tablet | Ulcers of the stomach and bleeding",
        "Heparin given under the skin | Bruises around the place",
    ]


def test_raised_numbers_accents_and_turned_text(tmp_path):
    page = [at(60, 200, "Aspirin"), at(102, 196, "2", 7), at(112, 200, "at 10"), at(142, 196, "3", 7)]
    page += [at(60, 300, "Pado"), at(78, 300, "´"), "q 0 1 -1 0 600 0 cm", at(100, 300, "Up the side."), "Q"]
    assert text_of(tmp_path, pdf(page), "a.pdf") == "Aspirin 2 at 10^3\n\nPadó\n\nUp the side."


@pytest.mark.parametrize("stamp", [[], [at(60, 20, "Downloaded on Monday")]])
def test_a_scan_is_named_with_the_command_to_run(tmp_path, stamp):
    documents, (error,) = loaded(tmp_path, pdf([SCAN, *stamp]), "my scan.pdf")
    assert not documents
    assert "no text layer" in error
    assert f"ocrmypdf --redo-ocr '{tmp_path / 'my scan.pdf'}'" in error


def test_scanned_pages_are_named_and_the_others_are_read(tmp_path):
    (document,), (error,) = loaded(tmp_path, pdf([SCAN], [at(60, 200, "Typed.")], [], [SCAN], [SCAN]), "a.pdf")
    assert (document.text, len(document.pages)) == ("Typed.", 5)
    assert "pages 1, 4-5: a scan" in error


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            pdf([], trailer=f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ({'o' * 32}) /U ({'u' * 32}) >>"),
            "encrypted",
        ),
        (pdf([])[:60], "damaged"),
        (pdf([], [], []), "over 2 pages"),
        (b"Access denied", "not what its name says"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_pdf_that_cannot_be_read_says_why(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(pieces, "MAX_PAGES", 2)
    documents, (error,) = loaded(tmp_path, content, "a.pdf")
    assert not documents
    assert cause in error


PLACED = st.tuples(
    st.integers(0, 4).map(lambda column: 30 + 110 * column),
    st.integers(14, 26).map(lambda line: 12 * line),
    st.sampled_from(["Word", "goes on and on an-", "Ends here in full.", "1.", "Table 1", "a", "12 345"]),
    st.sampled_from([7, 9, 9, 9]),
)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(PLACED, min_size=1, max_size=25, unique_by=lambda piece: piece[:2]), min_size=1, max_size=3))
def test_no_layout_loses_a_letter_or_moves_it_to_another_page(tmp_path, pages):
    (document,), _ = loaded(tmp_path, pdf(*([at(*piece) for piece in page] for page in pages)), "a.pdf")
    for page, start, end in zip(pages, document.pages, [*document.pages[1:], None], strict=True):
        drawn = "".join(piece[2] for piece in page)
        assert Counter(filter(str.isalnum, document.text[start:end])) == Counter(filter(str.isalnum, drawn))
