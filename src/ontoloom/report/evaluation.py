"""The page that `evaluate` writes: where a model is right, and how it goes wrong."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ontoloom.core.errors import UsageError
from ontoloom.metrics.confusion import Confusion, Heading, confusion
from ontoloom.metrics.mistakes import Fault, Subject
from ontoloom.metrics.scores import Score, Scores
from ontoloom.models.model import Model
from ontoloom.report.evaluation_charts import by_threshold, learning_charts, threshold_charts
from ontoloom.report.evaluation_errors import Error, misses, surest_wrong
from ontoloom.report.templates import check_replaceable, write_page

MATRIX_TYPES, MAX_MATRIX_TYPES = 15, 120
_MIX_UPS = 8


@dataclass(frozen=True)
class Matrix:
    """`types` head both rows and columns. The faults of predictions add rows, and those of labels add columns."""

    types: Sequence[Heading]
    row_faults: Sequence[Fault]
    column_faults: Sequence[Fault]
    cells: Confusion

    @classmethod
    def of(cls, subject: Subject, types: Sequence[str], most: int) -> Matrix:
        cells = confusion(subject, set(types[:most]))
        rows, columns = {row for row, _ in cells}, {column for _, column in cells}
        return cls(
            [*types[:most], *([None] if len(types) > most else [])],
            [fault for fault in Fault if fault in rows],
            [fault for fault in Fault if fault in columns],
            cells,
        )

    def labelled(self, heading: Heading) -> int:
        return sum(count for (row, _), count in self.cells.items() if row == heading)

    def predicted(self, heading: Heading) -> int:
        return sum(count for (_, column), count in self.cells.items() if column == heading)


@dataclass(frozen=True)
class Section:
    """All that the page says of one subject. `whole` is there if `matrix` folds some types together."""

    name: str
    symmetric: Collection[str]
    score: Score
    per_type: Mapping[str, Score]
    faults: Mapping[Fault, int]
    matrix: Matrix
    whole: Matrix | None
    mix_ups: Sequence[tuple[str, str, int]]
    wrong: Sequence[Error]
    missed: Sequence[Error]

    @classmethod
    def of(cls, subject: Subject) -> Section:
        score = subject.ledger.score()
        per_type = dict(sorted(score.per_type.items(), key=lambda item: (-item[1].labelled, -item[1].predicted)))
        types = list(per_type)
        faults = {fault: sum(mistake.fault is fault for mistake in subject.mistakes) for fault in Fault}
        mix_ups = [
            (row, column, count)
            for (row, column), count in confusion(subject, per_type).most_common()
            if isinstance(row, str) and isinstance(column, str) and row != column
        ]
        return cls(
            subject.name,
            subject.symmetric,
            score,
            per_type,
            {fault: count for fault, count in faults.items() if count},
            Matrix.of(subject, types, MATRIX_TYPES),
            Matrix.of(subject, types, MAX_MATRIX_TYPES) if len(types) > MATRIX_TYPES else None,
            mix_ups[:_MIX_UPS],
            surest_wrong(subject),
            misses(subject),
        )


def check_page(path: Path) -> None:
    check_replaceable(path, "Give the page another name")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise UsageError(f"{path} cannot be written, as {folder} is no folder that you can write to. Name another.")


def write_evaluation(
    path: Path, model: Model, data: Sequence[str], scores: Scores, subjects: Sequence[Subject], threshold: float
) -> None:
    """`data` names the labelled files. `threshold` is the one that gave `scores`, or 0 if none applied."""
    subjects = [subject for subject in subjects if subject.ledger.verdicts or subject.ledger.labelled]
    swept = next((subject for subject in subjects if subject.eager and subject.ledger.labelled), None)
    sweep = by_threshold(swept.eager, swept.ledger.score(), threshold) if swept and swept.eager else {}
    write_page(
        "evaluation.html",
        path,
        model=model.name,
        method=model.manifest.method,
        data=data,
        scores=scores,
        sections=[Section.of(subject) for subject in subjects],
        threshold=threshold,
        swept=swept and swept.name,
        sweep=sweep,
        threshold_charts=threshold_charts(sweep, threshold) if sweep else [],
        learning_charts=learning_charts(model.manifest.training),
    )
