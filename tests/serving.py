"""A real server for a test, in a thread."""

import socket
import threading
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import uvicorn

import ontoloom
from ontoloom.web.app import make_app
from ontoloom.web.served import Served

_loaded = cache(ontoloom.load)


@contextmanager
def serving(graph=None, model="general"):
    """Yields the base URL. `graph` is a path, and `model` a loaded model or its name."""
    model = _loaded(model) if isinstance(model, str | Path) else model
    server = uvicorn.Server(uvicorn.Config(make_app(Served(model, graph and Path(graph))), log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
