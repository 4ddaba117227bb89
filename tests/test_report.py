"""The report and a notebook's pictures, in a real browser."""

import struct
from itertools import combinations
from xml.etree import ElementTree

import pytest
from browsing import MARKUP, downloaded, saying, watched
from msgspec.structs import replace
from playwright.sync_api import expect

from ontoloom import Document, Graph, Schema
from ontoloom.core.document import Entity
from ontoloom.graph.records import Recipe
from ontoloom.report import page as report

DOCUMENTS = [
    saying("Ann Reed", "likes", "Oslo", 0.9, status="known"),
    saying("ANN REED", "likes", "Oslo", 0.7, status="known"),
    saying("Ann Reed", "left", "Lima", 0.8, status="new"),
    saying("Acme", "employs", "Bo Hále", 0.6, types=("Firm", "Person"), status="new"),
]


@pytest.fixture
def page(tab, tmp_path):
    tab.set_viewport_size({"width": 1280, "height": 720})
    with watched(tab, (tmp_path / "graph.html").as_uri()):
        yield tab


@pytest.fixture
def show(page, tmp_path):
    def show(documents=DOCUMENTS, edit=lambda schema: schema, recipe=None):
        with Graph() as graph:
            with graph.updating(recipe or Recipe("m", "m")) as update:
                for document in documents:
                    update.store(document)
            report.write_report(graph, edit(graph.schema()), tmp_path / "graph.html")
        page.goto((tmp_path / "graph.html").as_uri())
        return page

    return show


def relations(page):
    return expect(page.locator(".fact .relation bdi"))


def test_an_arrow_leads_to_its_facts_and_their_sentences(show):
    page = show()
    relations(page).to_have_text(["likes", "left", "employs"])
    page.locator(".arrow", has_text="likes").click()
    relations(page).to_have_text(["likes"])
    page.get_by_role("button", name="1 more statement").click()
    expect(page.locator(".fact mark")).to_have_text(["Ann Reed", "Oslo", "ANN REED", "Oslo"])
    expect(page.locator("cite").first).to_have_text("Ann Reed Oslo.pdf, page 2 · score 0.90 · m")
    page.go_back()
    relations(page).to_have_count(3)


def test_an_entity_leads_to_its_names_and_neighbours(show):
    page = show()
    page.locator(".fact .chip").first.click()
    expect(page.locator(".about.names")).to_contain_text("ANN REED" if "Ann" in page.inner_text(".side h2") else "Ann")
    relations(page).to_have_text(["likes", "left"])
    page.locator(".arrow", has_text="left").click()
    expect(page.locator(".fact:focus")).to_contain_text("Lima")
    page.locator("a.box", has_text="Lima").click()
    expect(page.locator(".side h2")).to_have_text("Lima")
    relations(page).to_have_text(["left"])


def test_search_finds_names_without_their_accents_and_wording(show):
    document = saying("Cy", "left", "Rome")
    page = show([*DOCUMENTS, replace(document, text=document.text.replace("left", "fled"))])
    page.fill("#search", "HALE")
    expect(page.locator(".results .chips a")).to_have_text(["Bo Hále"])
    relations(page).to_have_text(["employs"])
    page.fill("#search", "fled")
    expect(page.locator(".fact mark")).to_have_text(["Cy", "Rome"])
    page.fill("#search", "nobody")
    expect(page.locator(".results")).to_contain_text("No fact matches")


def test_facts_are_filtered_by_score_status_and_type(show):
    page = show()
    page.fill("#score", "0.75")
    relations(page).to_have_text(["likes", "left"])
    page.select_option("#status", "new")
    relations(page).to_have_text(["left"])
    page.fill("#score", "0")
    relations(page).to_have_text(["left", "employs"])
    page.locator("a.box", has_text="Firm").click()
    relations(page).to_have_text(["employs"])


def test_unticked_types_leave_the_drawing_the_facts_and_the_downloaded_schema(show, tmp_path):
    page = show(recipe=Recipe("m", "m", same_as={"Place": "Location", "likes": "residence"}))
    page.get_by_label("Firm", exact=True).uncheck()
    page.get_by_text("Choose relation types").click()
    page.get_by_label("Person left Place").uncheck()
    relations(page).to_have_text(["likes"])
    expect(page.locator(".arrow")).to_have_count(1)
    schema = Schema.load(downloaded(page, "Download schema", tmp_path))
    assert {(kind.name, kind.same_as) for kind in schema.entity_types} == {("Person", None), ("Place", "Location")}
    assert [(*kind.triple, kind.same_as) for kind in schema.relation_types] == [
        ("Person", "likes", "Place", "residence")
    ]


def test_hostile_names_stay_text_on_the_page_and_in_what_it_saves(show, tmp_path):
    odd = "No: #'\\ \x01\x7f\x85\u2028😀" + MARKUP
    page = show([saying(MARKUP, odd, "__proto__", types=(odd, "1990"), id=MARKUP, symmetric=True)])
    expect(page.locator("mark")).to_have_text([MARKUP, "__proto__"])
    (kind,) = Schema.load(downloaded(page, "Download schema", tmp_path)).relation_types
    assert ({kind.head, kind.tail}, kind.relation, kind.symmetric) == ({odd, "1990"}, odd, True)
    drawn = ElementTree.parse(downloaded(page, "Save SVG", tmp_path))
    assert MARKUP in "".join(drawn.getroot().itertext())
    page.locator(".arrow").click()
    page.locator(".fact .chip", has_text="script").click()
    expect(page.locator(".side h2")).to_have_text(MARKUP)
    assert (page.locator("img").count(), page.title()) == (0, "graph · Ontoloom")


def test_a_drawing_is_saved_as_an_image_of_twice_its_size(show, tmp_path):
    page = show()
    image, box = downloaded(page, "Save PNG", tmp_path).read_bytes(), page.locator("svg").bounding_box()
    assert struct.unpack(">4s12xII", image[:24]) == (b"\x89PNG", 2 * (box["width"] + 32), 2 * (box["height"] + 32))


@pytest.mark.parametrize("width", [1280, 360])
def test_no_label_covers_another_among_all_of_the_general_models_relations(show, page, general, width):
    kinds = {kind.relation: kind for kind in general.schema.relation_types}.values()
    page.set_viewport_size({"width": width, "height": 720})
    show([saying(f"A{n}", kind.relation, f"B{n}", types=kind.triple[::2]) for n, kind in enumerate(kinds)])
    page.get_by_role("button", name="Draw all").click()
    expect(page.locator(".arrow")).to_have_count(len(kinds))
    boxes = page.locator(".pill, .box rect").evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")
    assert not any(
        a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]
        for a, b in combinations(boxes, 2)
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_large_graph_is_held_in_part_and_says_so(show, monkeypatch):
    monkeypatch.setattr(report, "MAX_FACTS", 35)
    many = [saying("Bo Hale", "left", f"Town {n}", 0.5 + n / 100) for n in range(40)]
    often = [saying("Ann Reed", "likes", "Oslo", 0.1 * n, id=str(n)) for n in range(1, 6)]
    page = show([*many, *often])
    expect(page.locator(".summary")).to_contain_text("holds the 35 best-supported facts")
    page.get_by_role("button", name="Show more facts").click()
    expect(page.locator(".fact .chip:last-child")).to_have_text(["Oslo", *(f"Town {n}" for n in range(39, 5, -1))])
    page.get_by_role("button", name="2 more statements").click()
    expect(page.locator(".fact").first.locator("cite bdi")).to_have_text(["5", "4", "3"])


def test_doubtful_types_are_not_drawn_but_lead_to_their_facts(show):
    page = show(edit=lambda own: Schema(own.entity_types, own.relation_types[1:], own.relation_types[:1]))
    expect(page.locator(".arrow")).to_have_count(2)
    page.get_by_text("Facts of doubtful types").click()
    page.locator(".kinds a", has_text="employs").click()
    expect(page.locator(".fact")).to_contain_text(["doubtful type"])
    relations(page).to_have_text(["employs"])


def test_a_graph_without_facts_says_why_and_shows_its_entities(show):
    page = show([Document("Oslo", entities=[Entity("Place", "Oslo", ((0, 4),))])])
    expect(page.locator(".results")).to_contain_text("no text stated a relation")
    page.locator(".results").get_by_role("link", name="Place").click()
    expect(page.locator(".results .chips a")).to_have_text(["Oslo"])


def test_a_notebook_draws_a_document_and_a_schema(page):
    document = saying(MARKUP, "likes", "Oslo")
    with Graph() as graph:
        graph.add([document], model="m")
        page.set_content(document._repr_html_() + graph.schema()._repr_html_())
    one, other = (page.frame_locator(f"[title={title}]") for title in ("Document", "Schema"))
    expect(one.locator("mark")).to_have_text([MARKUP, "Oslo"])
    expect(one.locator(".arrow text")).to_have_text(["likes 0.90"])
    expect(other.locator(".box text")).to_have_text(["Place", "Person"])
    assert page.locator("img").count() == one.locator("img").count() == 0
