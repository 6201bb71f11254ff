"""Zero-shot detectors: boxes for any text, each with its log odds."""

from collections.abc import Sequence
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from singleout.vision.models.everyday import everyday
from singleout.vision.models.loading import Checkpoint, Vectors, array, load, torch, unit
from singleout.vision.models.proposals import Proposals
from singleout.vision.models.texts import REMEMBERED, stored_vectors
from singleout.vision.region import Floats, Image

# Below any score, so that post-processing keeps every box.
EVERY_BOX = -1.0
SLIGHTEST = 1e-6


class Encoding:
    """OWL-ViT and OWLv2 (Minderer et al., 2022, 2023) read a picture once, for every text."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint, self.words = checkpoint, everyday().words
        self._vector = lru_cache(REMEMBERED)(self._embed)
        checkpoint.halve()

    def see(self, image_rgb: Image) -> tuple[Floats, Vectors]:
        """Each patch's box and features."""
        own, processor = self.checkpoint, self.checkpoint.processor.image_processor
        pixels = own.inputs(processor, image_rgb, input_data_format="channels_last").pixel_values
        with own.halved():
            grid = own.network.image_embedder(pixels)[0].float()
        features = grid.flatten(1, 2)
        with torch.inference_mode():
            boxes = own.network.box_predictor(features, grid)
        outputs = SimpleNamespace(logits=boxes[..., :1], pred_boxes=boxes)
        (found,) = processor.post_process_object_detection(
            outputs, EVERY_BOX, target_sizes=[image_rgb.shape[:2]]
        )
        return array(found["boxes"]).astype(float), array(features)

    def propose(self, seen: Any, text: str) -> Proposals:
        return self._scored(seen, self._vector(text)[None])

    def survey(self, seen: Any) -> Proposals:
        """With a column for each of `words`."""
        return self._scored(seen, stored_vectors(self.checkpoint.stamp, self.words, self._embed))

    def _scored(self, seen: tuple[Floats, Vectors], texts: Vectors) -> Proposals:
        (xyxy, features), own = seen, self.checkpoint
        with torch.inference_mode():
            log_odds, _ = own.network.class_predictor(own.tensor(features), own.tensor(texts[None]))
        return Proposals(xyxy, array(log_odds[0]).astype(float))

    def _embed(self, text: str) -> Vectors:
        own = self.checkpoint
        longest = own.network.config.text_config.max_position_embeddings
        options = {"padding": True, "truncation": True, "max_length": longest}
        tokens = own.inputs(own.processor.tokenizer, own.parts_of(text, longest), **options)
        with own.halved():
            features = own.network.base_model.get_text_features(**tokens).pooler_output
        return unit(unit(array(features)).mean(axis=0))


class Grounding:
    """Others, such as Grounding DINO, mix the text with the picture, so each text takes a pass."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.words: Sequence[str] = everyday().vague[:1]

    def see(self, image_rgb: Image) -> Image:
        return image_rgb

    def propose(self, seen: Any, text: str) -> Proposals:
        own = self.checkpoint
        inputs = own.inputs(own.processor, images=seen, text=[[text]], truncation=True)
        with torch.inference_mode():
            (found,) = own.processor.post_process_grounded_object_detection(
                own.network(**inputs), threshold=EVERY_BOX, target_sizes=[seen.shape[:2]]
            )
        chances = array(found["scores"]).astype(float).clip(SLIGHTEST, 1 - SLIGHTEST)
        log_odds = np.log(chances / (1 - chances))
        return Proposals(array(found["boxes"]).astype(float), log_odds[:, None])

    def survey(self, seen: Any) -> Proposals:
        return self.propose(seen, self.words[0])


Detector = Encoding | Grounding


@lru_cache(maxsize=1)
def detector_named(name: str, device: str | None) -> Detector:
    checkpoint = load(name, ("ZeroShotObjectDetection",), "a zero-shot detector", device)
    encodes_once = hasattr(checkpoint.network, "image_embedder")
    return Encoding(checkpoint) if encodes_once else Grounding(checkpoint)
