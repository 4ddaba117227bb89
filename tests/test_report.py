"""The report, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from ontoloom import Document, Graph
from ontoloom.core.document import Entity, Relation
from ontoloom.report import page as report

MARKUP = '</script><img src=x onerror="document.title=1">'


def stating(head, relation, tail):
    text = f"😀 {head} and {tail}."
    spans = (2, 2 + len(head)), (len(text) - 1 - len(tail), len(text) - 1)
    entities = [Entity("Who" + MARKUP, head, (spans[0],)), Entity("Where", tail, (spans[1],))]
    return Document(text, head, entities, [Relation(0, 1, relation, 0.9, ((0, len(text)),))])


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def show(browser, tmp_path):
    def show(*documents):
        with Graph() as graph:
            graph.add(documents, model="m")
            report.write_report(graph, graph.schema(), tmp_path / "graph.html")
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "graph.html").as_uri())
        assert requests == [page.url]
        return page

    return show


def test_evidence_is_highlighted_and_markup_stays_text(show):
    page = show(stating(MARKUP, "likes" + MARKUP, "Oslo"))
    assert page.locator("mark").all_text_contents() == [MARKUP, "Oslo"]
    assert page.locator("img").count() == 0
    assert page.title() == "graph · Ontoloom"


def test_the_filter_hides_facts_and_the_drawing_leads_back_to_them(show):
    page = show(stating("Ann", "likes", "Oslo"), stating("Bo", "left", "Lima"))
    page.fill("#search", "lima")
    expect(page.locator("article:visible mark")).to_have_text(["Bo", "Lima"])
    page.locator("svg text", has_text="likes").click()
    expect(page.locator("section:target mark:visible")).to_have_text(["Ann", "Oslo"])


def test_a_large_graph_is_shown_in_part_and_says_so(show, monkeypatch):
    monkeypatch.setattr(report, "MAX_FACTS", 4)
    page = show(stating("Ann", "likes", "Oslo"), *(stating("Bo", "left", f"Town {n}") for n in range(9)))
    assert [section.locator("article").count() for section in page.locator("section").all()] == [3, 1]
    expect(page.locator("body")).to_contain_text("holds the 4 best-supported facts")
