"""Opens the port, and runs an app on it."""

import errno
import os
import socket

import uvicorn
from fastapi import FastAPI

from ontoloom.core.errors import InputError, UsageError
from ontoloom.core.limits import TOKEN_VARIABLE
from ontoloom.web.access import Token, is_loopback

_GRACE_SECONDS = 5


def check_exposure(host: str, token: Token | None) -> None:
    if not token and not is_loopback(host):
        raise UsageError(
            f"Other computers could reach {host or 'every address'}, so the server needs a token. "
            f"Put one in {TOKEN_VARIABLE}, or name its file with --token-file."
        )


def listen(host: str, port: int, token: Token | None) -> socket.socket:
    check_exposure(host, token)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} of {host} is in use. Choose another with --port; 0 is any.") from error
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such host"
        raise InputError(f"Cannot listen on port {port} of {host}: {reason}. Check --host and --port.") from error
    # Connections inherit it. Without it, an answer's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: FastAPI) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        ws="none",
        log_config=None,
        log_level="error",
        # A request's address holds what was searched for.
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    return uvicorn.Server(config)
