"""A checkpoint as transformers loads it, on the device and at the precision that suit it."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from singleout.vision.extras import require
from singleout.vision.models.checkpoints import PURPOSE, folder_of, in_a_line, unloadable

torch: Any = require("torch", extra="detect", purpose=PURPOSE)
transformers: Any = require("transformers", extra="detect", purpose=PURPOSE)

Vectors = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """`stamp` changes whenever the weights may have."""

    network: Any
    processor: Any
    stamp: str

    def inputs(self, prepare: Callable[..., Any], *given: Any, **options: Any) -> Any:
        return prepare(*given, return_tensors="pt", **options).to(self.network.device)

    def tensor(self, values: Vectors) -> Any:
        return torch.as_tensor(values, device=self.network.device)

    def halve(self) -> None:
        """Keep the layers' weights in bfloat16, if this CPU is several times as fast in it."""
        for name, module in self.network.named_modules() if self._is_halved else ():
            is_layer = isinstance(module, torch.nn.Linear) and ".layers." in name
            if is_layer or name.endswith("vision_model"):
                module.to(torch.bfloat16)

    @contextmanager
    def halved(self) -> Iterator[None]:
        """For running the layers after `halve`."""
        with torch.inference_mode(), torch.autocast("cpu", enabled=self._is_halved):
            yield

    @property
    def _is_halved(self) -> bool:
        is_quick = torch.cpu._is_avx512_bf16_supported()
        return bool(self.network.device.type == "cpu" and is_quick)

    def parts_of(self, text: str, most_tokens: int) -> list[str]:
        """A text too long for the model in parts that fit, so that every word is heard."""
        words = text.split()
        tokens = self.processor.tokenizer(text, verbose=False).input_ids
        if len(words) < 2 or len(tokens) <= most_tokens:
            return [text]
        halves = words[: len(words) // 2], words[len(words) // 2 :]
        return [part for half in halves for part in self.parts_of(" ".join(half), most_tokens)]


def load(name: str, tasks: tuple[str, ...], kind: str, device: str | None) -> Checkpoint:
    """`tasks` name transformers' automatic classes, one of which must take the checkpoint."""
    folder = folder_of(name)
    if not (folder / "config.json").is_file():
        raise unloadable(name, "the folder lacks config.json; save it with save_pretrained")
    with _reading(name):
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
    classes = (getattr(transformers, f"AutoModelFor{task}") for task in tasks)
    automatic = next((each for each in classes if type(config) in each._model_mapping), None)
    if automatic is None:
        raise unloadable(name, f"it is {config.model_type}, which is not {kind}")
    with _reading(name):
        processor = transformers.AutoProcessor.from_pretrained(folder, trust_remote_code=False)
        network, report = automatic.from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True, output_loading_info=True
        )
    if report["missing_keys"]:
        raise unloadable(name, f"its weights lack {min(report['missing_keys'])}")
    tokenizer = getattr(processor, "tokenizer", None)
    if tokenizer is None or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise unloadable(name, "the folder lacks its tokenizer; save the processor there too")
    files = sorted(each.resolve() for each in folder.iterdir() if each.is_file())
    stamp = repr([(str(each), each.stat().st_size, each.stat().st_mtime) for each in files])
    return Checkpoint(_placed(network.eval().requires_grad_(False), device), processor, stamp)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    logging = transformers.logging
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except Exception as error:  # the readers of weights and vocabularies raise nothing narrower
        raise unloadable(name, f"a file is missing or damaged: {in_a_line(error)}") from error
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def _placed(network: Any, device: str | None) -> Any:
    """On `device`, or else on any GPU; on the CPU if that cannot hold the weights."""
    offered = torch.accelerator.current_accelerator(check_available=True)
    try:
        wanted = torch.device(device or offered or "cpu")
    except RuntimeError:
        raise ValueError(f'device must be like "cpu", "cuda:1" or "mps", got {device!r}') from None
    if wanted.type != "cpu" and (offered is None or offered.type != wanted.type):
        raise ValueError(f"device is {device!r}, but torch sees only {offered or 'the CPU'} here")
    try:
        return network.to(wanted)
    except RuntimeError as error:
        warnings.warn(f"using the CPU, as {wanted} failed: {in_a_line(error)}", stacklevel=1)
        return network.to("cpu")


def array(tensor: Any) -> Vectors:
    return np.asarray(tensor.float().cpu().numpy(), np.float32)


def unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)
