"""Switches off the usage reports of dependencies. Each reads its switch when it is first imported."""

import os


def silence_dependencies() -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
