"""A photo to a scene: segments with posteriors and boxes."""

from functools import cache
from pathlib import Path
from zlib import crc32

WEIGHTS = Path(__file__).with_name("weights")


@cache
def fingerprint() -> str:
    """Changes whenever perception's code or weights do, so that no cached scene outlives them."""
    checksum = 0
    for path in sorted([*WEIGHTS.iterdir(), *WEIGHTS.parent.glob("*.py")]):
        checksum = crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"
