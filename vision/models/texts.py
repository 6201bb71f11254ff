"""The vectors of the texts that every picture needs, worked out once for each checkpoint."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

PROMPT = "a photo of a {}"
# How many other texts' vectors a model keeps in memory.
REMEMBERED = 4096


@lru_cache(maxsize=32)
def stored_vectors(
    stamp: str, words: tuple[str, ...], embed: Callable[[str], NDArray[Any]]
) -> NDArray[np.float32]:
    """A row for each word. They are kept in the hub's cache, if that can be written to."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    texts = list(map(PROMPT.format, words))
    name = sha256(repr((stamp, texts)).encode()).hexdigest()[:32]
    path = Path(HF_ASSETS_CACHE, "singleout", f"{name}.npy")
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path), np.float32)
    vectors = np.array(list(map(embed, texts)), np.float32)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(draft := path.with_suffix(f".{os.getpid()}.npy"), vectors)
        draft.replace(path)
    return vectors
