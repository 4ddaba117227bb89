"""The two calls of OpenAI's protocol that labelling needs."""

from typing import Any

import msgspec

from ontoloom.core.document import Record
from ontoloom.core.errors import UsageError
from ontoloom.training.remote.answers import Unusable
from ontoloom.training.remote.connection import Connection, Reply

# Some models refuse these settings, and answers are checked without them too.
_OPTIONAL = ("temperature", "max_tokens", "response_format")
_MODELS_SHOWN = 8


class _Model(Record, frozen=True):
    id: str


class _Models(Record, frozen=True):
    data: list[_Model]


class _Message(Record, frozen=True):
    content: str | None = None


class _Choice(Record, frozen=True):
    message: _Message
    finish_reason: str | None = None


class _Completion(Record, frozen=True):
    choices: list[_Choice]


class Chat:
    def __init__(self, connection: Connection, model: str | None) -> None:
        self.connection = connection
        self.model = model or self._only_model()
        self._refused: set[str] = set()

    def _only_model(self) -> str:
        listed = _parsed(self.connection.request("models"), _Models)
        names = [model.id for model in listed.data] if listed else []
        if len(names) == 1:
            return names[0]
        shown = f" ({', '.join(names[:_MODELS_SHOWN])}{', …' * (len(names) > _MODELS_SHOWN)})" if names else ""
        raise UsageError(
            f"{self.connection.host} lists {len(names)} models{shown}. Name one with --set teacher_model=NAME."
        )

    def answer(self, question: dict[str, Any]) -> str:
        """Raises `Unusable` or `TeacherError`."""
        reply = self._post({name: value for name, value in question.items() if name not in self._refused})
        if reply.body is None:
            raise Unusable("reply too large")
        if reply.status >= 400:
            raise Unusable(self.connection.quote(reply))
        completion = _parsed(reply, _Completion)
        if not completion or not completion.choices:
            raise Unusable("not a chat completion")
        if completion.choices[0].finish_reason in ("length", "content_filter"):
            raise Unusable("answer cut off")
        return completion.choices[0].message.content or ""

    def _post(self, body: dict[str, Any]) -> Reply:
        reply = self.connection.request("chat/completions", body | {"model": self.model})
        blamed = {name for name in _OPTIONAL if name in body and name.encode() in (reply.body or b"")}
        if reply.status >= 400 and blamed:
            reply = self._post({name: value for name, value in body.items() if name not in blamed})
            # Otherwise the error only quoted the request, and the settings were not at fault.
            if reply.status < 400:
                self._refused |= blamed
        return reply


def _parsed[T](reply: Reply, kind: type[T]) -> T | None:
    try:
        return msgspec.json.decode(reply.body or b"", type=kind)
    except msgspec.DecodeError, UnicodeDecodeError, RecursionError:
        return None
