"""Published weights, downloaded once from Hugging Face."""

import errno
from http import HTTPStatus
from typing import Any
from weakref import WeakSet

from tqdm import tqdm

from worlds.errors import SetupError

_OF_THE_DISK = {errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES, errno.ENOTDIR, errno.EEXIST}


class Download(tqdm):
    """A progress bar that others can read."""

    running: WeakSet[Download] = WeakSet()

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options | {"disable": False})
        self.running.add(self)

    def close(self) -> None:
        self.running.discard(self)
        super().close()


def model_file(repository: str, name: str, revision: str, *, again: bool = False) -> str:
    """Its path in the hub's cache. A file that is there needs no network, unless it is wanted `again`."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = None if again else try_to_load_from_cache(repository, name, revision=revision)
        if isinstance(cached, str):
            return cached
        return hf_hub_download(repository, name, revision=revision, force_download=again, tqdm_class=Download)
    except Exception as error:  # the hub's client raises errors of several libraries
        raise SetupError(f"Cannot download {name} of {repository}, which is needed once: {_cause(error)}.") from error


def _cause(error: BaseException) -> str:
    """The client reports most failures as a lost connection, with the true one further down the chain."""
    from huggingface_hub import constants

    chain = [error]
    while earlier := chain[-1].__cause__:
        chain.append(earlier)
    for each in chain:
        if isinstance(each, OSError) and each.errno in _OF_THE_DISK:
            return f"{constants.HF_HUB_CACHE} cannot be written ({each.strerror}); set HF_HOME to another folder"
        if (status := getattr(getattr(each, "response", None), "status_code", 0)) >= HTTPStatus.BAD_REQUEST:
            advice = {401: "check HF_TOKEN", 403: "check HF_TOKEN, or your proxy", 404: "check HF_ENDPOINT"}
            return f"{constants.ENDPOINT} answers HTTP {status}; {advice.get(status, 'try again later')}"
    if constants.HF_HUB_OFFLINE:
        return "HF_HUB_OFFLINE forbids it"
    said = " ".join(str(chain[-1]).split()).rstrip(".") or type(chain[-1]).__name__
    return f"{constants.ENDPOINT} failed ({said}); check the connection, or set HF_ENDPOINT to a mirror"
