"""Real servers for tests, on loopback addresses."""

import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import ontoloom
from ontoloom.web.access import Token
from ontoloom.web.app import make_app
from ontoloom.web.listening import listen, server_for, url_of
from ontoloom.web.served import Served

_loaded = cache(ontoloom.load)


@contextmanager
def serving(graph=None, model="general", *, token=None, limits=None, **options):
    """Yields the base URL of a server in a thread. `graph` is a path, and `model` a loaded model or its name."""
    model, token = _loaded(model) if isinstance(model, str | Path) else model, token and Token(token)
    server = server_for(make_app(Served(model, graph and Path(graph), **options), token=token, limits=limits))
    with listen("127.0.0.1", 0, token) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        url = url_of(listener)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def serve_command(*arguments):
    """Yields the process of `ontoloom serve`, and its base URL."""
    command = [sys.executable, "-m", "ontoloom", "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, re.search(r"http://\S+", process.stderr.readline())[0]
        finally:
            process.kill()
