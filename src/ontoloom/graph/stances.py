"""How a stance is stored, and how stances are asked for."""

from collections.abc import Iterable

from ontoloom.core.document import Stance
from ontoloom.core.errors import UsageError

STANCES: tuple[Stance, ...] = ("asserted", "negated", "hedged")
"""A table holds the position here, and a fact has the first that any of its statements has.

So 0 is a plain fact. A denial goes before a hedge, as it answers the question that the hedge leaves open.
"""

StanceNames = str | Iterable[str] | None
"""One stance, several, or "all". By default, just what is asserted."""


def stance_numbers(wanted: StanceNames) -> tuple[int, ...]:
    names = {wanted} if isinstance(wanted, str) else set(wanted or STANCES[:1])
    if unknown := names - {*STANCES, "all"}:
        raise UsageError(f"There is no stance {min(unknown)!r}. Choose from {', '.join(STANCES)}, or all.")
    return tuple(number for number, name in enumerate(STANCES) if name in names or "all" in names)
