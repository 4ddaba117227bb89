"""What a file holds and its documents do not."""

import logging
from collections import Counter

log = logging.getLogger(__name__)


class Losses(Counter[str]):
    """Counts by description, such as "names not found in their text"."""

    def report(self, place: object) -> None:
        if counted := +self:
            log.warning("%s: %s.", place, "; ".join(f"{what}: {count:,}" for what, count in counted.items()))
