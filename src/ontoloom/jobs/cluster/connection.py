"""From `--ray ADDRESS` to a cluster, and back."""

import logging
import re
import shutil
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ontoloom.core.errors import OntoloomError, UsageError
from ontoloom.jobs.cluster.shares import Cluster
from ontoloom.runtime.privacy import silence_dependencies

log = logging.getLogger(__name__)

_QUIET = {"logging_level": logging.CRITICAL, "log_to_driver": False}
_SECONDS_TO_ANSWER = 10
_RAISED = re.compile(r"^[\w.]+(?:Error|Exception): .*", re.MULTILINE)


def check_device(address: str | None, device: str | None) -> None:
    if address is not None and device not in (None, "cpu"):
        raise UsageError(f"Workers run on CPUs. Leave out --device {device}, or --ray.")


@contextmanager
def connected(address: str | None, kept: Path | None = None) -> Iterator[Cluster | None]:
    """`address` is `local`, `auto`, or a head node's `HOST:PORT`; without one there is no cluster.

    Finished shares stay in the folder `kept` until the block ends without an error.
    """
    if address is None:
        yield None
        return
    if not find_spec("ray"):
        raise OntoloomError("--ray needs Ray, which is not installed. In a clone, run: pip install '.[ray]'")
    silence_dependencies()
    with _joined(address), _explaining():
        cluster = Cluster(kept)
        try:
            yield cluster
        finally:
            cluster.close()
    if kept:
        shutil.rmtree(kept, ignore_errors=True)


@contextmanager
def _joined(address: str) -> Iterator[None]:
    if address not in ("local", "auto"):
        _check_answers(address)
    from unittest.mock import patch

    import ray

    with ExitStack() as stack:
        # Ray prints its notices, as of a lost worker, to standard output, where they would land among the results.
        stack.enter_context(patch("ray._private.worker.print_to_stdstream", _log_notice))
        if ray.is_initialized():
            if address not in ("auto", ray.get_runtime_context().gcs_address):
                raise UsageError('This program is connected to a Ray cluster already. Use that one, with ray="auto".')
        elif address == "local":
            from ontoloom.jobs.cluster.local import local_cluster

            stack.enter_context(local_cluster(**_QUIET))
        else:
            try:
                ray.init(address, **_QUIET)
            except (OSError, RuntimeError, ray.exceptions.RayError) as error:
                raise OntoloomError(
                    f"The Ray cluster at {address} cannot be joined ({_reason(error)}). "
                    "Run this on one of its nodes, with its token and its versions of Ray and Python."
                ) from error
            stack.callback(ray.shutdown)
        yield


def _log_notice(notice: dict[str, Any], ignore_prefix: bool) -> None:
    for line in notice["lines"]:
        log.info("Ray: %s", line.partition(". ")[0].partition("\n")[0])


def _check_answers(address: str) -> None:
    """Ray itself would keep trying for many minutes."""
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or int(port) >= 2**16:
        raise UsageError(f"{address!r} is no address for --ray. Give local, auto, or the head node's HOST:PORT.")
    with suppress(OSError, UnicodeError), socket.create_connection((host.strip("[]"), int(port)), _SECONDS_TO_ANSWER):
        return
    raise OntoloomError(f"No Ray cluster answers at {address}. Start one with `ray start --head`, or use --ray local.")


@contextmanager
def _explaining() -> Iterator[None]:
    """Ray Data's own messages, a dozen for each wave, give way to one line if it fails."""
    import ray.data

    data_log = logging.getLogger("ray.data")
    level = data_log.level
    data_log.setLevel(logging.CRITICAL)
    try:
        yield
    except (ray.exceptions.RayError, ray.data.exceptions.ExecutionTimeoutError) as error:
        raise OntoloomError(
            f"The Ray cluster failed ({_reason(error)}). "
            "Check that it has free CPUs and that every node has this Ontoloom, then run the command again."
        ) from error
    finally:
        data_log.setLevel(level)


def _reason(error: Exception) -> str:
    """A worker's error comes as a chain of tracebacks, of which the first has the cause."""
    cause = _RAISED.search(told := str(error).strip())
    return (cause[0] if cause else told.partition("\n")[0] or type(error).__name__).rstrip(".")[:300]
