"""Downloads that go on from where they stopped."""

from hashlib import file_digest
from http import HTTPStatus
from pathlib import Path

import requests
from tqdm import tqdm

from worlds.errors import SetupError

CHUNK = 1 << 16
PATIENCE = 60  # seconds of silence


def checked(path: Path, sha256: str) -> Path:
    with path.open("rb") as file:
        if (found := file_digest(file, "sha256").hexdigest()) != sha256:
            raise SetupError(f"{path} is not the published file (its SHA-256 is {found}): delete it and try again.")
    return path


def download(url: str, target: Path) -> Path:
    """`target` appears only once it is whole."""
    if target.exists():
        return target
    partial = target.with_name(f"{target.name}.part")
    have = partial.stat().st_size if partial.exists() else 0
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        headers = {"Accept-Encoding": "identity", "Range": f"bytes={have}-"}
        with requests.get(url, headers=headers, stream=True, timeout=PATIENCE) as response:
            if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE and have:
                partial.unlink()
                return download(url, target)
            response.raise_for_status()
            have *= response.status_code == HTTPStatus.PARTIAL_CONTENT
            total = have + int(response.headers.get("Content-Length", 0))
            progress = tqdm(desc=target.name, initial=have, total=total, unit="B", unit_scale=True)
            with partial.open("ab" if have else "wb") as file, progress:
                for chunk in response.iter_content(CHUNK):
                    progress.update(file.write(chunk))
        return partial.replace(target)
    except OSError as error:  # which requests' errors are too
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"HTTP {status}" if status else error.strerror or type(error).__name__
        raise SetupError(f"Cannot download {url} ({cause}). Run `make data` again to go on from here.") from None
