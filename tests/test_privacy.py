"""With the hub's files cached, a run opens no connection and leaves no identifier behind."""

import os
import shutil
import subprocess
import sys

import pytest
from corpus import make_corpus, write_lines
from huggingface_hub.constants import HF_HUB_CACHE

from ontoloom.training.encoders import DEFAULT_ENCODER, load_encoder

pytestmark = pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")


def traces(folder, *arguments):
    """The network calls of a Python process, and the files that it leaves in its home folder."""
    home, calls = folder / "home", folder / "calls.txt"
    home.mkdir()
    # A bare environment: dependencies keep quiet by themselves when they see CI or pytest.
    environment = {"HOME": str(home), "PATH": os.environ["PATH"], "HF_HUB_CACHE": HF_HUB_CACHE}
    watch = ["strace", "-f", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg", "-o", calls]
    subprocess.run([*watch, sys.executable, *arguments], cwd=folder, env=environment, check=True)
    network = [line for line in calls.read_text().splitlines() if "AF_INET" in line]
    return network, [path.name for path in home.rglob("*") if path.is_file()]


def test_the_watch_sees_a_connection_and_a_file(tmp_path):
    code = (
        "import socket, pathlib; server = socket.create_server(('127.0.0.1', 0));"
        "socket.create_connection(server.getsockname()); (pathlib.Path.home() / 'id').touch()"
    )
    network, files = traces(tmp_path, "-c", code)
    assert (len(network), files) == (1, ["id"])


@pytest.mark.usefixtures("general")
def test_build(tmp_path):
    (tmp_path / "a.txt").write_text("Ada Lovelace was born in London.")
    assert traces(tmp_path, "-m", "ontoloom", "build", "a.txt") == ([], [])


def test_train(tmp_path):
    load_encoder(DEFAULT_ENCODER)
    write_lines(tmp_path / "a.jsonl", make_corpus(6))
    command = "-m ontoloom train a.jsonl -o model --set epochs=1 --set layers=1"
    assert traces(tmp_path, *command.split()) == ([], [])


def test_facts_from_attention(tmp_path, parser, coarse_folder):
    (tmp_path / "a.txt").write_text("Ann Reed married Bo Hale.")
    assert traces(tmp_path, "-m", "ontoloom", "build", "a.txt", "--model", coarse_folder("types")) == ([], [])
