"""How kernels are compiled, and where the machine code is kept."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., object])


@cache
def _cache_folder() -> str:
    # numba keeps stale code when a callee in another file changes, so the folder is named after every kernel source.
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    digest = hashlib.sha256(b"".join(source for source in sources if b"@kernel" in source)).hexdigest()
    return str(Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("curvecast")) / f"kernels-{digest[:16]}")


def kernel(function: Function) -> Function:
    """Compile with numba on first use, release the GIL, and cache the code on disk. Mark functions with `@kernel`."""
    # "nnan" and "ninf" stay off: the Metropolis test has to see a trajectory that diverged.
    fastmath = {"reassoc", "contract", "arcp", "nsz", "afn"}
    folder = _cache_folder()
    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
    try:
        return cast(Function, numba.njit(nogil=True, cache=True, fastmath=fastmath, error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = before
