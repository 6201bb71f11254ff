"""Run OWL-ViT (Minderer et al., 2022), which scores boxes against any noun."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import PIL.Image

from singleout.vision.extras import require
from singleout.vision.region import Floats, Image

PROMPT = "a photo of a {}"
PADDING_RGB = (128, 128, 128)
# Asked for a dog, the model gives a cat a fair score. Asked for both, it tells them apart.
EVERYDAY_NOUNS = """
person dog cat horse cow sheep bird fish bear car truck bus train boat bicycle motorcycle airplane
tree plant flower rock building window door fence pole sign lamp chair sofa bed table shelf cabinet
pillow curtain rug picture mirror clock television computer keyboard phone book paper box bag
bottle cup bowl plate pot fork knife spoon bread cake fruit vegetable meat hat shoe shirt ball toy
tool sink stove
"""
# Nouns whose embeddings are more alike than this ("sofa", "couch") name the same things.
SYNONYM_COSINE = 0.62


@dataclass(frozen=True)
class Proposals:
    """Boxes as fractions of the frame (N x 4), with log-odds for each noun (N x nouns).

    `everyday` (N x nouns) is each box's best log-odds for an everyday noun that is not that one.
    """

    xyxy: Floats
    log_odds: Floats
    everyday: Floats


def propose(image_rgb: Image, nouns: tuple[str, ...], model: str) -> Proposals:
    """The model's boxes from two looks at the picture, which make different mistakes."""
    processor, network, everyday = _load(model)
    picture = PIL.Image.fromarray(image_rgb)
    # One look squeezes the picture into the model's square; the other mirrors and pads it.
    side = network.config.vision_config.image_size
    padded_size = [max(1, round(side * length / max(picture.size))) for length in picture.size]
    padded = PIL.Image.new("RGB", (side, side), PADDING_RGB)
    small = picture.resize((side, side), reducing_gap=2)
    mirrored = picture.transpose(PIL.Image.Transpose.FLIP_LEFT_RIGHT)
    padded.paste(mirrored.resize((padded_size[0], padded_size[1]), reducing_gap=2))

    pixels = processor(images=[small, padded], return_tensors="pt").pixel_values
    feature_map = network.image_embedder(pixels)[0]
    features = feature_map.flatten(1, 2)
    boxes = network.box_predictor(features, feature_map).double().numpy()
    boxes[1] *= np.tile(side / np.array(padded_size), 2)
    boxes[1, :, 0] = 1 - boxes[1, :, 0]
    centres, sides = np.split(boxes.reshape(-1, 4), 2, axis=1)
    xyxy = np.clip(np.c_[centres - sides / 2, centres + sides / 2], 0, 1)

    def log_odds(queries: Any) -> Floats:
        scores = network.class_predictor(features, queries.expand(2, -1, -1))[0]
        return np.asarray(scores.flatten(0, 1).double().numpy())

    sought = _embed(processor, network, nouns)
    distinct, rivals = (sought @ everyday.T).numpy() < SYNONYM_COSINE, log_odds(everyday)
    best_rivals = np.stack([rivals.max(1, where=row, initial=-np.inf) for row in distinct], axis=1)
    inside = (xyxy[:, 2:] > xyxy[:, :2]).all(axis=1)
    return Proposals(xyxy[inside], log_odds(sought)[inside], best_rivals[inside])


def _embed(processor: Any, network: Any, nouns: tuple[str, ...]) -> Any:
    prompts = [PROMPT.format(noun) for noun in nouns]
    tokens = processor.tokenizer(prompts, padding=True, truncation=True, return_tensors="pt")
    vectors = network.owlvit.get_text_features(**tokens).pooler_output
    return vectors / vectors.norm(dim=1, keepdim=True)


@lru_cache(maxsize=1)
def _load(model: str) -> tuple[Any, Any, Any]:
    require("torch", extra="detect", purpose="Finding objects by noun")
    transformers = require("transformers", extra="detect", purpose="Finding objects by noun")
    logging = transformers.utils.logging
    showed_progress = logging.is_progress_bar_enabled()
    try:
        logging.disable_progress_bar()
        kind = transformers.AutoConfig.from_pretrained(model, trust_remote_code=False).model_type
        if kind != "owlvit":
            raise ValueError(f"it is a {kind} model, not OWL-ViT")
        processor = transformers.OwlViTProcessor.from_pretrained(model)
        network = transformers.OwlViTForObjectDetection.from_pretrained(model)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise OSError(f"cannot load the detector {model!r}: {cause}") from error
    finally:
        if showed_progress:
            logging.enable_progress_bar()
    network.eval().requires_grad_(False)
    return processor, network, _embed(processor, network, tuple(EVERYDAY_NOUNS.split()))
