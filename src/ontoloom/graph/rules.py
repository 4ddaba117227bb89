"""The user's say in which names are one entity."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from ontoloom.core.document import Record
from ontoloom.core.errors import InputError
from ontoloom.core.files import PathLike, read_yaml
from ontoloom.core.names import name_key

FORMAT_VERSION = 1


class Names(Record, frozen=True, forbid_unknown_fields=True):
    """Without a `type`, a rule holds within each type."""

    names: Sequence[str]
    type: str | None = None


class Rules(Record, frozen=True, forbid_unknown_fields=True):
    """A rule with a single name is about that name in different documents."""

    merge: Sequence[Sequence[str] | Names] = ()
    never_merge: Sequence[Sequence[str] | Names] = ()

    def __post_init__(self) -> None:
        if any(isinstance(rule, str) for rule in (*self.merge, *self.never_merge)):
            raise ValueError("a rule is a list of names, not a name")
        for kind in {None, *(rule.type for rule in _typed([*self.merge, *self.never_merge]))}:
            Rulings(self, kind)

    @classmethod
    def load(cls, path: PathLike) -> Rules:
        content = read_yaml(Path(path))
        advice = "It holds `merge` and `never_merge`, each with a line such as `- [IBM, Big Blue]` per rule"
        if not isinstance(content, dict):
            raise InputError(f"{path}: not a file of rules. {advice}.")
        if (version := content.pop("version", str(FORMAT_VERSION))) != str(FORMAT_VERSION):
            raise InputError(f"{path}: rules of format {version}, which this Ontoloom does not know. Upgrade Ontoloom.")
        try:
            return msgspec.convert({key: value or () for key, value in content.items()}, cls)
        except msgspec.ValidationError as error:
            raise InputError(f"{path}: {error}. {advice}.") from error

    def name_keys(self) -> set[str]:
        return {name_key(name) for rule in _typed([*self.merge, *self.never_merge]) for name in rule.names}


class Ruling(NamedTuple):
    key: str | None
    """None if the name means something else in each document."""
    merges: bool = False


class Rulings:
    """What the rules say about the names of one type. Raises `ValueError` if they contradict each other."""

    def __init__(self, rules: Rules, kind: str | None) -> None:
        merge, never = (
            [rule.names for rule in _typed(own) if rule.names and rule.type in (None, kind)]
            for own in (rules.merge, rules.never_merge)
        )
        # Only its exact spelling tells "AIDS" from "aids".
        self._exact = {n for names in never for n in names if [*map(name_key, set(names))].count(name_key(n)) > 1}
        groups: dict[str, list[str]] = {}
        for names in merge:
            first, *others = (groups.setdefault(form, [form]) for form in map(self._form, names))
            for member in [member for other in others for member in other if member not in first]:
                first.append(member)
                groups[member] = first
        self._rulings = {form: Ruling(group[0], merges=True) for form, group in groups.items()}
        for names in never:
            forms = {self._form(name) for name in names}
            rulings = [self._rulings.setdefault(form, Ruling(form)) for form in forms]
            merged = [ruling.key for ruling in rulings if ruling.merges]
            if len(set(merged)) < len(merged) or (merged and len(forms) == 1):
                raise ValueError(f"the rules both merge and never merge {' and '.join(map(repr, names))}")
            if len(forms) == 1:
                self._rulings[forms.pop()] = Ruling(None)

    def __call__(self, name: str) -> Ruling | None:
        return self._rulings.get(self._form(name)) if self._rulings else None

    def _form(self, name: str) -> str:
        return f"={name}" if name in self._exact else name_key(name)


def _typed(rules: Iterable[Sequence[str] | Names]) -> Iterator[Names]:
    return (rule if isinstance(rule, Names) else Names(rule) for rule in rules)
