"""What a file holds and its documents do not."""

import logging
from collections import Counter

log = logging.getLogger(__name__)

LOOSE_ENDS = "relations left out, as one of their spans is missing"


class Losses(Counter[str]):
    """Counts by description, such as "names not found in their text"."""

    def report(self, place: object) -> None:
        if counted := +self:
            log.warning("%s: %s.", place, "; ".join(f"{what}: {count:,}" for what, count in counted.items()))
