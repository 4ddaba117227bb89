"""The base install, outside the checkout and without PyTorch."""

import re
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from uv import find_uv_bin

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder)
    return folder / "bin"


def wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(_):
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_build_runs_once_installed(scripts, tmp_path, source, coarse_folder):
    def run(*command, check=True):
        return subprocess.run(
            [scripts / command[0], *command[1:]], cwd=tmp_path, check=check, capture_output=True, text=True
        )

    def pip(*arguments):
        """uv has the dependencies in its cache already, of which one takes long to compile."""
        return subprocess.check_output([find_uv_bin(), "pip", *arguments, "--python", scripts.parent], text=True)

    pip("uninstall", "ontoloom")
    pip("install", source(tmp_path))
    run("ontoloom", "build", ROOT / "demo/texts")
    assert "place of birth" in (tmp_path / "graph.html").read_text()
    assert "torch" not in pip("freeze")
    (tmp_path / "note.txt").write_text("Ann Reed married Bo Hale.")
    assert "married" in run("ontoloom", "schema", "note.txt", "--model", coarse_folder("types")).stdout
    assert ".[train]" in run("ontoloom", "schema", "note.txt", "--model", coarse_folder("cnn"), check=False).stderr
    refusal = run("ontoloom", "train", ROOT / "demo/texts", "-o", "model", check=False)
    assert (refusal.returncode, len(refusal.stderr.splitlines())) == (1, 1)
    assert ".[train]" in refusal.stderr


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_examples_run(tmp_path, page):
    (tmp_path / "demo").symlink_to(ROOT / "demo")
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
    assert "place of birth" in subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
