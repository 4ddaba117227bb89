"""Training as a user runs it, once per model."""

import subprocess
import sys
import time
from pathlib import Path


def timed_training(folder: Path, *command: object) -> float:
    """The minutes of the command that makes that model. They are kept beside it, and it is not made again."""
    timing = folder.with_name(folder.name + ".minutes")
    if not timing.exists():
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "ontoloom", *map(str, command)], check=True)
        timing.write_text(f"{(time.perf_counter() - started) / 60:.1f}")
    return float(timing.read_text())
