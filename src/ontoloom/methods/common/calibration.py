"""From a network's own scores to the chance of being right, as it was measured on dev."""

import math

from ontoloom.core.document import Record

_MARGIN = 1e-4


def logit(probability: float) -> float:
    return math.log(probability / (1 - probability))


def log_odds(score: float) -> float:
    """A score that was rounded to 0 or 1 is not infinitely sure."""
    return logit(min(max(score, _MARGIN), 1 - _MARGIN))


class Scale(Record, frozen=True):
    """A straight line between log odds (Platt 1999). It keeps the order of scores."""

    slope: float = 1.0
    shift: float = 0.0

    def chance(self, score: float) -> float:
        return round(1 / (1 + math.exp(-self.slope * log_odds(score) - self.shift)), 4)

    def score(self, chance: float) -> float:
        """The network's score that has this chance."""
        return min(1 / (1 + math.exp((self.shift - logit(chance)) / self.slope)), 1 - 1e-12)


class Calibration(Record, frozen=True):
    entities: Scale = Scale()
    relations: Scale = Scale()
    given: Scale = Scale()
    """For relations between entities that are given, and so cannot be wrong."""
    precisions: tuple[tuple[float, float], ...] = ()
    """In rising order: a precision on dev, and the lowest relation threshold that gives it."""

    def threshold_for(self, precision: float) -> float | None:
        return next((threshold for reached, threshold in self.precisions if reached >= precision), None)
