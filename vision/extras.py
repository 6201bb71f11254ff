"""Optional dependencies, imported when first needed."""

import importlib
import importlib.util
from types import ModuleType

# The modules that each of the extras that a phrase may call for brings.
EXTRAS = {
    "detect": ("torch", "transformers", "sentencepiece"),
    "ocr": ("rapidocr", "onnxruntime", "tokenizers"),
}


class MissingExtraError(ImportError, ValueError):
    """The input needs an optional part of singleout that is not installed."""


def require(module: str, *, extra: str, purpose: str) -> ModuleType:
    """Import `module`, or say in one line how to install the extra that brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        remedy = f'run pip install ".[{extra}]" in singleout\'s folder'
        raise MissingExtraError(f"{purpose} needs the {extra} extra: {remedy}") from error


def has_extra(extra: str) -> bool:
    return is_installed(*EXTRAS[extra])


def is_installed(*modules: str) -> bool:
    return all(map(importlib.util.find_spec, modules))
