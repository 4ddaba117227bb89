"""The fenced examples and the links of README.md and docs/*.md, taken from the pages themselves.

A page's examples run in their order, in one folder of made-up files. An example that no rule here covers fails.
`curl` goes to the real application, without a socket. These kinds are not run whole:

- `train`, `--learn`, `--discover` and their Python calls: the arguments, settings and files are checked. A starter or a
  small schema then stands for the result, and the rest runs.
- `serve`, and commands with `--ray`, `--device` or `--attention`, or with `--keywords` where spaCy's pipeline is
  missing: only parsed, by the real parser.
- The scripts in benchmarks/ and recipes/: only parsed, each by its own parser.
- `pip install` and `make`: the extras and the target must exist.
- `cypher-shell`, `neo4j-admin` and `pyshacl`: their files must have been written.
- `ray start`, `spacy download` and `head`: not checked.
- Cypher must be the query that test_exports.py runs, and the wording of printed messages must be in the source.
"""

import argparse
import inspect
import json
import os
import re
import runpy
import shlex
import shutil
import sys
import tomllib
from functools import cache
from itertools import groupby
from pathlib import Path
from urllib.parse import urlsplit

import pyoxigraph
import pytest
import typer
import yaml
from manual_files import ROOT, TEXTS, write_files, write_graph
from markdown_it import MarkdownIt
from starlette.testclient import TestClient
from typer.testing import CliRunner

import ontoloom
from ontoloom.cli import app
from ontoloom.formats.keywords import read_keywords
from ontoloom.jobs import build as building
from ontoloom.jobs import discover as discovering
from ontoloom.jobs import train as training
from ontoloom.models.folder import locate
from ontoloom.runtime.parsing import has_parser
from ontoloom.training.settings import parse_settings
from ontoloom.web.access import Token
from ontoloom.web.app import make_app
from ontoloom.web.served import Served

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]
START_FROM_A_GRAPH = {"docs/exports.md", "docs/queries.md", "docs/review.md", "docs/server.md"}
ONLY_PARSED = {"--ray", "--device", "--attention", *([] if has_parser() else ["--keywords"])}
PLACEHOLDERS = {"SIZE": "fast"}
COMMANDS = typer.main.get_command(app).commands
TRAIN, DISCOVER = inspect.signature(training.train), inspect.signature(discovering.discover_schema)


@cache
def tokens_of(path):
    return MarkdownIt().enable("table").parse(path.read_text("utf-8"))


def examples_of(page):
    return [token for token in tokens_of(ROOT / page) if token.type in ("fence", "code_block")]


def links_of(page):
    inline = [child for token in tokens_of(ROOT / page) for child in token.children or ()]
    return [target for child in inline if (target := child.attrGet("href") or child.attrGet("src"))]


def anchors_of(path):
    """As GitHub makes them."""
    tokens = tokens_of(path)
    titles = [tokens[place + 1].content for place, token in enumerate(tokens) if token.type == "heading_open"]
    slugs = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
    return {f"{slug}-{n}" if (n := slugs[:place].count(slug)) else slug for place, slug in enumerate(slugs)}


def assert_exist(*names):
    assert not [name for name in names if name is not None and not Path(name).exists()], "a file is missing"


def pretend_to_train(*data, **options):
    TRAIN.bind(*data, **options)
    size = {"size": options["size"]} if options.get("size") else {}
    parse_settings(options.get("method") or "joint", {**(options.get("settings") or {}), **size})
    given = [*data, options.get("dev"), options.get("schema"), options.get("kg")]
    given = [item for value in given for item in (value if isinstance(value, list) else [value])]
    assert_exist(*(item for item in given if isinstance(item, str | os.PathLike)))
    if options.get("start"):
        locate(options["start"])
    if not Path(options["output"]).exists():
        Path(options["output"]).symlink_to(locate("biomed" if "abstracts" in map(str, data) else "general"))
    return ontoloom.load(options["output"])


def pretend_to_discover(*sources, **options):
    DISCOVER.bind(*sources, **options)
    assert_exist(*sources)
    Path(options["output"]).write_text(TEXTS["schema.yaml"])
    return ontoloom.Schema.load(options["output"])


class Parsed(Exception):
    """Stops a script once it has taken its arguments."""


class Reader:
    """Follows one page, in the working folder."""

    def __init__(self, patch):
        self.patch, self.folder = patch, Path.cwd()
        self.names = {"ontoloom": ontoloom}

    def follow(self, language, code):
        rules = {
            "sh": self.shell,
            "py": self.python,
            "python": self.python,
            "json": self.document_lines,
            "yaml": self.yaml,
            "sparql": self.sparql,
            "turtle": self.turtle,
            "cypher": self.cypher,
            "text": self.messages,
        }
        assert language in rules, f"no rule covers a block of {language!r}"
        self.patch.chdir(self.folder)
        rules[language](code)

    def shell(self, code):
        for line in code.replace("\\\n", " ").splitlines():
            words = shlex.split(re.sub(r"\$\(openssl [^)]*\)", "0" * 48, line), comments=True)
            for is_joint, command in groupby(words, {"&&", "|"}.__contains__):
                if not is_joint:
                    self.command([PLACEHOLDERS.get(word, word) for word in command])

    def command(self, words):
        match words:
            case ["ontoloom", *arguments, ">", _] | ["ontoloom", *arguments]:
                self.ontoloom(*arguments)
            case ["curl", *arguments]:
                self.curl(arguments)
            case ["python" | ".venv/bin/python", script, *arguments] if script.endswith(".py"):
                self.script(ROOT / script, arguments)
            case ["pip", "install", target] if wanted := re.fullmatch(r"\.(?:\[(.+)\])?", target):
                extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
                assert not wanted[1] or set(wanted[1].split(",")) <= set(extras), "no such extra"
            case ["make", target]:
                assert f"\n{target}:" in (ROOT / "Makefile").read_text(), "no such target"
            case ["export", assignment]:
                self.patch.setenv(*assignment.split("=", 1))
            case ["cd", folder]:
                self.patch.chdir(folder)
            case ["cypher-shell", "-f", *files] | ["pyshacl", "-s", *files]:
                assert_exist(*files)
            case ["neo4j-admin", *_, arguments]:
                assert_exist(arguments.removeprefix("@"))
            case ["ray", "start", *_] | ["python", "-m", "spacy", "download", _] | ["head", _]:
                pass
            case _:
                raise AssertionError(f"no rule covers {shlex.join(words)}")

    def ontoloom(self, name, *arguments):
        if name == "serve" or ONLY_PARSED & {argument.partition("=")[0] for argument in arguments}:
            COMMANDS[name].make_context(name, list(arguments))
            return
        result = CliRunner().invoke(app, [name, *arguments], catch_exceptions=False)
        assert result.exit_code == 0, f"ontoloom {name} {shlex.join(arguments)}\n{result.stderr}"

    def curl(self, arguments):
        parser = argparse.ArgumentParser(prog="curl")
        parser.add_argument("url")
        parser.add_argument("--json", type=json.loads)
        parser.add_argument("-H", dest="headers", action="append", default=[])
        request = parser.parse_args(arguments)
        secret = os.environ.get("ONTOLOOM_TOKEN")
        application = make_app(Served(ontoloom.load(), Path("graph.db")), token=secret and Token(secret))
        with TestClient(application) as client:
            answer = client.request(
                "GET" if request.json is None else "POST",
                request.url if "://" in request.url else f"http://{request.url}",
                json=request.json,
                headers=dict(os.path.expandvars(header).split(": ") for header in request.headers),
            )
        assert answer.status_code == 200, f"{request.url}: {answer.text}"

    def script(self, path, arguments):
        parse = argparse.ArgumentParser.parse_args

        def parse_and_stop(parser):
            raise Parsed(parse(parser, arguments))

        with self.patch.context() as patch, pytest.raises(Parsed):
            patch.setattr(sys, "path", [str(path.parent), *sys.path])
            patch.setattr(argparse.ArgumentParser, "parse_args", parse_and_stop)
            runpy.run_path(str(path), run_name="__main__")

    def python(self, code):
        assert not re.search(r"\b(ray|device)=", code), "no rule covers a cluster or a GPU in Python"
        exec(code, self.names)

    def document_lines(self, code):
        # The manual breaks a long line, and indents the rest of it.
        path = Path("example.jsonl")
        path.write_text(code.replace("\n ", " "), "utf-8")
        documents = list(ontoloom.read(path))
        assert len(documents) == len(path.read_text("utf-8").splitlines())
        assert not any(document.meta for document in documents), "a key is not one of a document line"

    def yaml(self, code):
        """Saved under the names by which the page's commands then read it."""
        content = yaml.safe_load(code)
        if isinstance(content, list):
            read, names = read_keywords, ["keywords.yaml"]
        elif {"merge", "never_merge"} & set(content):
            read, names = ontoloom.Rules.load, ["rules.yaml"]
        else:
            read, names = ontoloom.Schema.load, ["schema.yaml", "graph.schema.yaml"]
        for path in map(Path, names):
            path.write_text(code, "utf-8")
            assert read(path)

    def sparql(self, code):
        with ontoloom.Graph("graph.db") as graph:
            assert graph.query(code).columns

    def turtle(self, code):
        """It parses under the export's prefixes, once its shortened ids are closed up."""
        ontoloom.export("graph.db", "example.ttl")
        prefixes = "".join(re.findall(r"(?m)^@prefix .*\n", Path("example.ttl").read_text("utf-8")))
        assert list(pyoxigraph.parse(prefixes + code.replace("…", ""), pyoxigraph.RdfFormat.TURTLE))

    def cypher(self, code):
        assert code == next(token.content for token in examples_of("docs/exports.md") if token.info == "cypher")

    def messages(self, code):
        source = "".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.py"))
        source = re.sub(r'"\s*\n\s*f?"', "", source)
        assert not [words for words in re.findall(r"(?: [a-z]+){5,}", code) if words not in source]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("manual"))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return write_graph(tmp_path_factory.mktemp("built"))


@pytest.fixture
def reader(files, tmp_path, monkeypatch):
    shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    for name in ("my-model", "my-types"):
        (tmp_path / name).symlink_to(locate("general"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ONTOLOOM_TOKEN", raising=False)
    monkeypatch.setattr(training, "train", pretend_to_train)
    monkeypatch.setattr(building, "train", pretend_to_train)
    monkeypatch.setattr(discovering, "discover_schema", pretend_to_discover)
    return Reader(monkeypatch)


@pytest.mark.parametrize("page", [page for page in PAGES if examples_of(page)])
def test_the_examples_work(page, reader, built):
    if page in START_FROM_A_GRAPH:
        shutil.copytree(built, reader.folder, dirs_exist_ok=True)
    for example in examples_of(page):
        try:
            reader.follow(example.info, example.content)
        except BaseException as error:
            error.add_note(f"In the example at {page}:{example.map[0] + 1}")
            raise


@pytest.mark.parametrize(
    ("language", "code", "complaint"),
    [
        ("sh", "ontoloom build notes/ --modle biomed", "No such option"),
        ("sh", "ontoloom serve graph.db --prot 80", "No such option"),
        ("sh", "ontoloom convert absent.txt", "absent.txt"),
        ("sh", "ontoloom train labelled.jsonl -o m --set epoch=3", "no setting 'epoch'"),
        ("sh", "pip install '.[training]'", "no such extra"),
        ("sh", "sort facts.csv", "no rule covers"),
        ("python", "ontoloom.train('labelled.jsonl', output='m', epochs=3)", "epochs"),
        ("json", '{"text": "A.", "entites": []}', "not one of a document line"),
        ("yaml", "merge: [IBM, Big Blue]", "rules.yaml"),
        ("toml", "a = 1", "no rule covers"),
    ],
)
def test_a_broken_example_fails(reader, language, code, complaint):
    with pytest.raises(Exception, match=complaint):
        reader.follow(language, code)


@pytest.mark.parametrize("page", PAGES)
def test_the_links_lead_somewhere(page):
    def is_dead(link):
        path = (ROOT / page).parent / link.path if link.path else ROOT / page
        return not path.exists() or (link.fragment and link.fragment not in anchors_of(path))

    assert not [link.geturl() for link in map(urlsplit, links_of(page)) if not link.scheme and is_dead(link)]


def test_the_readme_links_to_every_page():
    assert set(PAGES[1:]) <= set(links_of("README.md"))
