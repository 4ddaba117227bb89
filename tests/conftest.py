import pytest
from corpus import TINY_SETTINGS, make_corpus, write_encoder
from hypothesis import settings
from typer.testing import CliRunner

import ontoloom
from ontoloom.cli import app

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command in an empty folder. An exception that would show as a traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
