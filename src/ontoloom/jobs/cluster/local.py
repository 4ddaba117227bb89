"""A Ray cluster on this computer alone, for the time of one job."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

import ray
from ray._private import node, ray_constants
from ray._raylet import AuthenticationTokenLoader  # type: ignore[attr-defined]

from ontoloom.runtime.compiled import usable_cores


@contextmanager
def local_cluster(**options: Any) -> Iterator[None]:
    """`options` are for `ray.init`."""
    with confined() as folder:
        try:
            ray.init("local", num_cpus=usable_cores(), num_gpus=0, include_dashboard=False, _temp_dir=folder, **options)
            yield
        finally:
            ray.shutdown(wait_for_processes=True)


@contextmanager
def confined() -> Iterator[str]:
    """Nodes that start in this block listen on loopback and admit no one else. Yields a folder for their files."""
    environment = {
        # Despite its name, this keeps Ray to the loopback address on every system.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        # Without a token of its own, Ray would leave a lasting one in the home folder.
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
    }
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, environment))
        # This process may have read the environment's values already, and would keep them.
        stack.enter_context(patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False))
        AuthenticationTokenLoader.instance().reset_cache()
        stack.callback(AuthenticationTokenLoader.instance().reset_cache)
        # Even with the dashboard and usage statistics off, Ray starts the dashboard's process, which then asks the
        # metadata services of three clouds where it runs. No option prevents that. The two monitors would only
        # add to the time that a start takes.
        for start in ("start_api_server", "start_monitor", "start_log_monitor"):
            stack.enter_context(patch.object(node.Node, start, lambda *_, **__: None))
        # Ray's logs go there, and the texts that do not fit in its memory.
        yield stack.enter_context(tempfile.TemporaryDirectory(prefix="ray-", ignore_cleanup_errors=True))
