"""Where the compiled loop is kept between runs."""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path


@cache
def cache_folder() -> Path | None:
    """Returns None if the folder cannot be written. The loops are then compiled each time.

    The name is a digest of the source, because numba notices edits to one file only.
    """
    package = Path(__file__).parents[1]
    sources = sorted([*package.glob("td/**/*.py"), *package.glob("algorithms/*.py")])
    digest = hashlib.sha256(f"{sys.version}{sys.prefix}{package}".encode(errors="replace"))
    for source in sources:
        digest.update(source.read_bytes())
    root = Path(os.environ.get("TUI_RL_CACHE") or user_cache_path("tui-rl"))
    folder = root / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


def clear_cache() -> None:
    if folder := cache_folder():
        for file in folder.glob("*/*.nb[ic]"):
            file.unlink(missing_ok=True)
