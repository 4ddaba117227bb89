"""Files from the Hugging Face hub. Whatever is in its cache is used without asking the network."""

from collections.abc import Callable
from pathlib import Path

from ontoloom.core.errors import InputError
from ontoloom.runtime.privacy import silence_dependencies

_DAY = 86_400


def cached_first[T](name: str, fetch: Callable[[bool], T]) -> T:
    """Call `fetch(local_files_only)` on the cache, and on the hub only if that fails."""
    silence_dependencies()
    try:
        return fetch(True)
    except OSError, ValueError:
        pass
    from huggingface_hub import constants

    # People set a huge one to mean none, and httpcore2 2.19 overflows on more than 24 days.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _DAY)
    try:
        return fetch(False)
    except Exception as error:
        # The hub's client passes on the errors of whichever HTTP library it uses, and those share no base.
        reason = " ".join(str(error).split())[:160] or type(error).__name__
        raise InputError(f"{name}: cannot be loaded ({reason}). Check the name and the connection.") from error


def hub_file(repository: str, name: str, revision: str | None = None) -> Path:
    silence_dependencies()
    from huggingface_hub.constants import HF_HUB_CACHE

    # The hub's client takes a fifth of a start to import, and its cache has a documented layout.
    snapshots = Path(HF_HUB_CACHE, "--".join(["models", *repository.split("/")]), "snapshots")
    if revision and (cached := snapshots / revision / name).is_file():
        return cached

    def fetch(local_files_only: bool) -> Path:
        from huggingface_hub import hf_hub_download

        return Path(hf_hub_download(repository, name, revision=revision, local_files_only=local_files_only))

    return cached_first(repository, fetch)
