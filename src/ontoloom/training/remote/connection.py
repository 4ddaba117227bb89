"""Requests to a teacher's server, bounded in time and size, and repeated where that may help."""

import logging
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2
import tenacity

from ontoloom.core.errors import OntoloomError
from ontoloom.training.remote.access import KEY_VARIABLE, address, is_loopback, key_for, quotable

log = logging.getLogger(__name__)

ATTEMPTS = 6
BACK_OFF = tenacity.wait_exponential() + tenacity.wait_random(0, 1)
LONGEST_PAUSE = 120
# A model on a CPU is silent until its whole answer is ready, and other requests may be ahead.
ANSWER_SECONDS = 600.0
CONNECT_SECONDS = 10.0
LARGEST_REPLY = 2**21


class TeacherError(OntoloomError):
    """The run cannot go on. What was answered is in the cache."""


class Unanswered(TeacherError):
    """One request failed every time, which may be its own fault."""


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes | None
    """None if it is too large."""
    retry_after: float


class Connection:
    """Threads may share it. Setting `stopped` ends their pauses, and lets no further request out."""

    def __init__(self, url: str) -> None:
        parsed = address(url)
        self.host = parsed.netloc.decode()
        self.stopped = threading.Event()
        self._key = key_for(parsed)
        root = str(parsed).rstrip("/").removesuffix("/chat/completions")
        self._roots = [root] if root.endswith("/v1") else [f"{root}/v1", root]
        self._client = httpx2.Client(
            # A compressed reply could unpack to any size.
            headers={"Accept-Encoding": "identity"} | ({"Authorization": f"Bearer {self._key}"} if self._key else {}),
            timeout=httpx2.Timeout(ANSWER_SECONDS, connect=CONNECT_SECONDS),
            follow_redirects=False,
            # A proxy would take what is meant for this computer elsewhere.
            trust_env=not is_loopback(parsed),
        )

    def close(self) -> None:
        self._client.close()

    def quote(self, reply: Reply) -> str:
        return f"HTTP {reply.status} {quotable((reply.body or b'').decode(errors='replace'), self._key)}".strip()

    def request(self, path: str, body: dict[str, Any] | None = None) -> Reply:
        """A success, or the server's objection to this one request. Anything else raises `TeacherError`."""
        for root in self._roots:
            reply = self._persist(f"{root}/{path}", body)
            if reply.status not in (404, 405):
                self._roots = [root]
                break
        if 200 <= reply.status < 300 or reply.status in (400, 413, 422):
            return reply
        if reply.status in (401, 403):
            problem = "refused the key" if self._key else "wants a key"
            raise TeacherError(f"{self.host} {problem} (HTTP {reply.status}). Set {KEY_VARIABLE} to one with access.")
        if 300 <= reply.status < 400:
            raise TeacherError(f"{self.host} redirects (HTTP {reply.status}), which is not followed. Check the URL.")
        if reply.status == 429:
            raise TeacherError(f"{self.host} still limits requests ({self.quote(reply)}). Run again later to resume.")
        if _may_pass(reply):
            raise Unanswered(f"{self.host} keeps failing ({self.quote(reply)}). Run again later to resume.")
        raise TeacherError(f"{self.host} did not serve /{path} ({self.quote(reply)}). Check the URL and teacher_model.")

    def _persist(self, url: str, body: dict[str, Any] | None) -> Reply:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(httpx2.TransportError) | tenacity.retry_if_result(_may_pass),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=_pause,
            sleep=self._sleep,
            retry_error_callback=lambda state: state.outcome and state.outcome.result(),
        )
        try:
            return retrying(self._send, url, body)
        except httpx2.TransportError as error:
            reason = quotable(str(error), self._key) or type(error).__name__
            if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                raise TeacherError(f"Cannot reach {self.host} ({reason}). Check the URL and the server.") from None
            raise Unanswered(f"{self.host} did not answer ({reason}). Run again later to resume.") from None

    def _sleep(self, seconds: float) -> None:
        if seconds >= 8:
            log.info(f"No answer from {self.host}; trying again in {seconds:.0f} s.")
        self.stopped.wait(seconds)

    def _send(self, url: str, body: dict[str, Any] | None) -> Reply:
        if self.stopped.is_set():
            raise TeacherError("The run was stopped.")
        deadline = time.monotonic() + ANSWER_SECONDS
        with self._client.stream("POST" if body else "GET", url, json=body) as response:
            content, pause = bytearray(), _seconds(response.headers.get("Retry-After", ""))
            for chunk in response.iter_raw():
                content += chunk
                if len(content) > LARGEST_REPLY:
                    return Reply(response.status_code, None, pause)
                # The client's own time-out starts anew with every byte.
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout("timed out")
            return Reply(response.status_code, bytes(content), pause)


def _may_pass(reply: Reply) -> bool:
    return reply.status in (408, 429) or reply.status >= 500


def _pause(state: tenacity.RetryCallState) -> float:
    asked = state.outcome.result().retry_after if state.outcome and not state.outcome.failed else 0
    return min(max(BACK_OFF(state), asked), LONGEST_PAUSE)


def _seconds(retry_after: str) -> float:
    with suppress(ValueError):
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0
