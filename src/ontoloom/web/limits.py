"""How much a server takes on."""

from dataclasses import dataclass

from ontoloom.core.limits import QUERY_MEMORY_MB, QUERY_SECONDS

TEXTS = 1000
PAGE, OFFSET, STATEMENTS, NAME_CHARACTERS = 500, 100_000, 50, 1000
QUERY_CHARACTERS = 100_000


@dataclass(frozen=True)
class Limits:
    requests: int = 256
    body_bytes: int = 2 << 20
    all_bodies_bytes: int = 32 << 20
    body_seconds: float = 30
    short_characters: int = 5000
    """A request with more text than this waits in a queue of its own."""
    queued_characters: int = 4_000_000
    queries: int = 2
    query_seconds: float = QUERY_SECONDS
    query_memory_mb: int = QUERY_MEMORY_MB
