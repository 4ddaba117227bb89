from functools import cache

import pytest
from browsing import chromium
from corpus import TINY_SETTINGS, coarse, make_corpus, write_encoder
from hypothesis import settings
from typer.testing import CliRunner

import ontoloom
from ontoloom.cli import app
from ontoloom.runtime.parsing import has_parser, load_parser

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTOLOOM_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def general():
    return ontoloom.load("general")


@pytest.fixture(scope="session")
def biomed():
    return ontoloom.load("biomed")


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory, encoder):
    folder = tmp_path_factory.mktemp("models") / "tiny"
    ontoloom.train(make_corpus(300), output=folder, encoder=encoder, settings=TINY_SETTINGS)
    return folder


@pytest.fixture(scope="session")
def tiny(tiny_folder):
    return ontoloom.load(tiny_folder)


@pytest.fixture(scope="session")
def coarse_folder(tmp_path_factory, encoder):
    """Gives the folder of a method's model of relation types, and trains it when it is first asked for."""

    @cache
    def folder(method):
        output = tmp_path_factory.mktemp("models") / method
        options = {"encoder": encoder} if method == "types" else {"method": method}
        settings = {"epochs": 12 if method == "types" else 4, "batch_tokens": 120}
        ontoloom.train(coarse(make_corpus(300)), output=output, settings=settings, **options)
        return output

    return folder


@pytest.fixture(scope="session")
def parser():
    if not has_parser():
        pytest.skip("needs spaCy's English pipeline")
    return load_parser()


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield browser.new_page()


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command in an empty folder. An exception that would show as a traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
