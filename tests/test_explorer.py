"""The served explorer and its review, in a real browser."""

from contextlib import ExitStack

import httpx
import pytest
from browsing import MARKUP, saying, watched
from playwright.sync_api import expect
from serving import serving

from ontoloom import Document, Graph

DOCUMENTS = [
    saying("Ann Reed", "likes", "Oslo", 0.9, status="known"),
    saying("Bo Hale", "left", "Lima", 0.7, status="new"),
    saying("Acme", "employs", "Cy Dunn", 0.5, types=("Firm", "Person"), status="new"),
]


@pytest.fixture
def graph(tmp_path):
    with Graph(tmp_path / "graph.db", create=True) as graph:
        yield graph


@pytest.fixture
def show(tab, graph, general):
    with ExitStack() as stack:

        def show(view="", documents=DOCUMENTS, expected_errors=None):
            graph.add(documents or [], model="m")
            url = stack.enter_context(serving(documents and graph.path, general))
            stack.enter_context(watched(tab, url, expected_errors)).goto(f"{url}/#{view}")
            settled(tab)
            return tab

        yield show


def settled(page):
    page.wait_for_function("() => !document.body.hasAttribute('aria-busy')")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settled(page)


def choose(page, key, text):
    page.keyboard.press(key)
    page.keyboard.type(text)
    press(page, "Enter")


def facts(graph):
    return {(fact.head.name, fact.relation, fact.tail.name, fact.accepted) for fact in graph.facts()}


def relations(page):
    return expect(page.locator(".fact .relation bdi"))


def test_the_whole_store_is_paged_filtered_and_searched(show):
    page = show(documents=[*DOCUMENTS, *(saying("Di Moss", "saw", f"Town {n}", 0.2 + n / 1000) for n in range(40))])
    relations(page).to_have_count(30)
    page.get_by_role("button", name="Show more facts").click()
    expect(page.locator(".fact .chip:last-child")).to_have_text(
        ["Oslo", "Lima", "Cy Dunn", *(f"Town {n}" for n in range(39, -1, -1))]
    )
    page.fill("#score", "0.4")
    relations(page).to_have_text(["likes", "left", "employs"])
    page.select_option("#status", "new")
    relations(page).to_have_text(["left", "employs"])
    page.get_by_label("Firm", exact=True).uncheck()
    relations(page).to_have_text(["left"])
    press(page, "/")
    page.keyboard.type("dunn")
    expect(page.locator(".results .chips a")).to_have_text(["Cy Dunn"])
    relations(page).to_have_count(0)
    page.get_by_label("Firm", exact=True).check()
    relations(page).to_have_text(["employs"])


def test_a_fact_leads_to_all_its_statements_its_entities_and_its_document(show):
    often = [saying(MARKUP, "saw", "Rome", n / 10, id=f"{n}{MARKUP}") for n in range(1, 6)]
    page = show(documents=[*DOCUMENTS, *often])
    page.locator(".fact .chip", has_text="Lima").click()
    expect(page.locator(".side h2")).to_have_text("Lima")
    page.go_back()
    page.get_by_role("button", name="2 more statements").click()
    page.get_by_role("button", name="More statements").click()
    expect(page.locator(".fact").first.locator("cite")).to_have_count(5)
    page.get_by_role("link", name=f"1{MARKUP}").click()
    expect(page.locator(".passage mark")).to_have_text([MARKUP, "Rome"])
    assert (page.locator("img").count(), page.title()) == (0, "graph · Ontoloom")


def test_a_pasted_text_is_extracted_without_a_graph(show):
    page = show(documents=None)
    page.fill("textarea", f"😀 Ada Lovelace was born in London. {MARKUP}")
    press(page, "Control+Enter")
    expect(page.locator("#extracted mark").first).to_have_text("Ada Lovelace")
    expect(page.locator("#extracted .arrow", has_text="place of birth")).to_contain_text("London")
    expect(page.locator(".labelled")).to_contain_text(MARKUP)


def test_listed_facts_are_judged_and_undone_by_keys(show, graph):
    page = show()
    press(page, "j", "r")
    expect(page.locator(".gone")).to_contain_text("Saved · reject: Bo Hale")
    press(page, "v")
    expect(page.locator(".gone")).to_have_count(2)
    assert facts(graph) == {("Ann Reed", "likes", "Oslo", False), ("Cy Dunn", "employs", "Acme", True)}
    press(page, "u")
    expect(page.locator(".fact .chip:first-child")).to_have_text(["Ann Reed", "Acme"])


def test_the_queue_brings_the_most_doubtful_fact_first_and_an_undone_one_back(show, graph):
    page = show("review")
    relations(page).to_have_text(["employs"])
    choose(page, "t", f"pays {MARKUP}")
    relations(page).to_have_text(["left"])
    press(page, "s")
    relations(page).to_have_text(["likes"])
    page.get_by_role("button", name="Accept").click()
    page.get_by_role("button", name="Go back to 1 skipped case").click()
    relations(page).to_have_text(["left"])
    assert {fact for fact in facts(graph) if fact[3]} == {
        ("Acme", f"pays {MARKUP}", "Cy Dunn", True),
        ("Ann Reed", "likes", "Oslo", True),
    }
    page.locator(".decisions li", has_text=MARKUP).get_by_role("button").click()
    relations(page).to_have_text(["employs"])
    assert (page.locator("img").count(), graph.review.precision()) == (0, None)


def test_a_random_sample_gives_the_precision_with_its_interval(show):
    page = show("review")
    press(page, "2")
    for done, key in enumerate("aar", 1):
        press(page, key)
        expect(page.locator(".decisions li")).to_have_count(done)
    # Wilson's interval for 2 of 3, as tables give it.
    expect(page.locator("#precision")).to_have_text("67%95% interval: 21% to 94%, from 3 sampled facts.")


def test_a_decision_shows_as_saved_only_once_the_server_has_it(show, graph):
    page, held = show("review", expected_errors="ERR_FAILED"), []
    page.route("**/review/decide", lambda route: held.append(route))
    with page.expect_request("**/review/decide"):
        press(page, "r", "a")
    expect(page.locator("#message")).to_be_empty()
    (request,) = held
    request.abort()
    expect(page.locator("#message .error")).to_contain_text("does not answer")
    relations(page).to_have_text(["employs"])
    page.unroute("**/review/decide")
    press(page, "r")
    expect(page.locator("#message")).to_contain_text("Saved")
    assert len(graph.review.decisions()) == 1


def test_entities_are_merged_and_split_by_keys(show, graph):
    page = show(documents=[*DOCUMENTS, saying("Annie Reid", "saw", "Rome", 1)])
    page.locator(".fact .chip").first.click()
    expect(page.locator(".side h2")).to_have_text("Annie Reid")
    choose(page, "m", "reed")
    relations(page).to_have_text(["saw", "likes"])
    assert graph.entity("Annie Reid") == graph.entity("Ann Reed")
    choose(page, "x", "annie reid")
    relations(page).to_have_text(["likes"])
    assert graph.entity("Annie Reid") != graph.entity("Ann Reed")


def test_a_new_domain_is_labelled_by_keys_from_no_facts_at_all(show, graph):
    page = show("review", [Document("😀 Worn seals flood 𠮷泵房.", "d")])
    expect(page.locator(".selected")).to_have_text(["😀"])
    press(page, "ArrowRight", "Shift+ArrowRight")
    choose(page, "m", "Fault")
    expect(page.locator("mark")).to_have_text(["Worn seals"])
    press(page, "ArrowRight", "ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight")
    choose(page, "m", "Room")
    expect(page.locator("mark")).to_have_text(["Worn seals", "𠮷泵房"])
    press(page, "p", "l", "n")
    choose(page, "l", "floods")
    expect(page.locator(".links li")).to_contain_text("floods")
    press(page, "f")
    expect(page.locator("main")).to_contain_text("Nothing is left")
    (fact,) = graph.facts()
    assert (fact.head.type, fact.relation, fact.tail.type) == ("Fault", "floods", "Room")
    assert (fact.statements[0].head, fact.statements[0].tail) == ((2, 12), (19, 22))
    assert graph.review.sentences() == []


def test_a_documents_labels_are_corrected_by_pointer_and_keys(show, graph):
    page = show(documents=DOCUMENTS[:1])
    press(page, "d")
    expect(page.locator(".selected")).to_have_text(["Ann", "Reed"])
    press(page, "r")
    expect(page.locator(".links")).to_contain_text("None")
    press(page, "x")
    expect(page.locator("mark")).to_have_text(["Oslo"])
    page.locator(".word", has_text="Reed").drag_to(page.locator(".word", has_text="likes"))
    page.get_by_role("button", name="Mark mention").click()
    page.get_by_role("option", name="Place").click()
    expect(page.locator("mark")).to_have_text(["Reed likes", "Oslo"])
    assert ({node.name for node in graph.entities(type="Place")}, facts(graph)) == ({"Reed likes", "Oslo"}, set())


def test_a_long_document_is_read_a_page_at_a_time(show):
    page = show("review", [Document(" ".join(f"Valve number {n} leaks." for n in range(1, 14)), "d")])
    press(page, "d", "[")
    expect(page.locator(".pane-head")).to_contain_text("Sentences 1–12 of 13")
    press(page, "]", "f")
    expect(page.locator(".passage > .finished")).to_have_text(["Valve number 13 leaks."])


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/review/undo", {"number": 2**63}),
        ("/review/undo", {}),
        ("/review/mention", {"document": "none", "span": [0, 1], "type": "X"}),
        ("/review/merge", {"entity": "Ann Reed", "into": "Oslo"}),
        ("/explorer/facts", {"kinds": [], "limit": 10**6}),
    ],
)
def test_a_senseless_request_is_refused_with_a_reason(graph, general, path, body):
    graph.add(DOCUMENTS, model="m")
    with serving(graph.path, general) as url:
        answer = httpx.post(url + path, json=body)
    assert answer.is_client_error and isinstance(answer.json()["detail"], str)
    assert graph.review.decisions() == []
