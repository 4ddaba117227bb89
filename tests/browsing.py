"""Chromium for the tests of pages, and documents to show in it."""

import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from ontoloom import Document
from ontoloom.core.document import Entity, Relation

MARKUP = '</script><!--<img src=x onerror="document.title=1">'


@contextmanager
def chromium():
    """Playwright holds the thread's event loop while it runs, so no fixture may keep it beyond a module."""
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def watched(page, allowed, expected_errors=None):
    """Fails if the page logs an error, but for those that match a pattern, or requests what is not under `allowed`."""
    errors, requests = [], []
    listeners = {
        "console": lambda message: message.type == "error" and errors.append(message.text),
        "pageerror": lambda error: errors.append(str(error)),
        "request": lambda request: requests.append(request.url),
    }
    page.set_default_timeout(10_000)
    for event, listener in listeners.items():
        page.on(event, listener)
    yield page
    page.goto("about:blank")
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert [error for error in errors if not (expected_errors and re.search(expected_errors, error))] == []
    assert [url for url in requests if not url.startswith((allowed, "data:", "blob:"))] == []


def saying(head, relation, tail, score=0.9, *, types=("Person", "Place"), id=None, **fields):
    """Its fact stands on page 2, after characters that UTF-16 counts twice."""
    before = "😀 Notes.\n"
    text = f"{before}😀 {head} {relation} {tail}."
    spans = (len(before) + 2, len(before) + 2 + len(head)), (len(text) - 1 - len(tail), len(text) - 1)
    entities = [Entity(kind, name, (span,)) for kind, name, span in zip(types, (head, tail), spans, strict=True)]
    stated = Relation(0, 1, relation, score, ((len(before), len(text)),), 0, 0, **fields)
    return Document(text, id or f"{head} {tail}.pdf", entities, [stated], pages=(0, len(before)))


def downloaded(page, button, folder):
    with page.expect_download() as waiting:
        page.get_by_role("button", name=button).click()
    waiting.value.save_as(path := folder / waiting.value.suggested_filename)
    return path
