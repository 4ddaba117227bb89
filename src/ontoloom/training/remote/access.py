"""Which addresses are accepted, where the key may go, and how it is kept out of messages."""

import ipaddress
import os
import re

import httpx2

from ontoloom.core.errors import UsageError

KEY_VARIABLE = "ONTOLOOM_TEACHER_KEY"
_HOST = re.compile(r"[\w:-]{1,63}(\.[\w-]{1,63})*\.?")
_PIECE = 6
_LONGEST_QUOTE = 300


def address(url: str) -> httpx2.URL:
    """No error repeats the URL, since it may hold a secret."""
    if re.search("[@?#]", url):
        raise UsageError(f"The teacher's URL must have no user, password or query. Put a key in {KEY_VARIABLE}.")
    try:
        parsed = httpx2.URL(url)
    except httpx2.InvalidURL:
        parsed = httpx2.URL()
    if (
        parsed.scheme not in ("http", "https")
        or not _HOST.fullmatch(parsed.host)
        or not 0 <= (parsed.port or 0) < 2**16
    ):
        raise UsageError("The teacher's URL is not valid. It should be like http://localhost:8080/v1.")
    return parsed


def is_loopback(url: httpx2.URL) -> bool:
    try:
        return ipaddress.ip_address(url.host).is_loopback
    except ValueError:
        return url.host == "localhost"


def key_for(url: httpx2.URL) -> str:
    """The key, which is empty if none is set."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not re.fullmatch("[!-~]*", key):
        raise UsageError(f"{KEY_VARIABLE} holds a space or a character that no key has. Set it again.")
    if key and url.scheme == "http" and not is_loopback(url):
        raise UsageError(f"The key would go to {url.host} unencrypted. Use https, or unset {KEY_VARIABLE}.")
    return key


def quotable(text: str, key: str) -> str:
    """A server's words as one short line. Any word with a piece of the key goes: an echo may be masked or escaped."""
    pieces = {key[at : at + _PIECE] for at in range(max(len(key) - _PIECE, 0) + 1)} if key else set()
    words = text.split(maxsplit=_LONGEST_QUOTE)[:_LONGEST_QUOTE]
    return " ".join("[key]" if any(piece in word for piece in pieces) else word for word in words)[:_LONGEST_QUOTE]
