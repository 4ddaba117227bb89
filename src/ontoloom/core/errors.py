"""Failures that a user can act on. Each message is one line: what failed, where, and the fix."""


class OntoloomError(Exception):
    """The base of every failure that is the input's fault, not the program's."""


class InputError(OntoloomError):
    """A file, or one record in it, cannot be read."""


class UsageError(OntoloomError):
    """An option or setting has a value that makes no sense."""


class NothingRead(InputError):
    """There is no document at all. The reason for each input has gone to `on_error` already."""
