"""Models that examine one crop, and give the log odds that a text is true of it."""

from functools import lru_cache
from typing import Any

import numpy as np

from singleout.vision.models.loading import Checkpoint, Vectors, array, load, torch, unit
from singleout.vision.models.texts import PROMPT, REMEMBERED, stored_vectors
from singleout.vision.region import Floats, Image

QUESTION = 'Does "{}" describe the main thing in this picture? Answer yes or no.'
# CLIP has no bias of its own. A true text has about this cosine with its picture.
TRUE_COSINE = 0.25


class Comparing:
    """SigLIP (Zhai et al., 2023) and CLIP (Radford et al., 2021) compare two vectors."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self._vector = lru_cache(REMEMBERED)(self._embed)
        self._scale = float(checkpoint.network.logit_scale.exp())
        self._bias = float(getattr(checkpoint.network, "logit_bias", -self._scale * TRUE_COSINE))
        checkpoint.halve()

    def see(self, crop_rgb: Image) -> Vectors:
        """Crops go one at a time, since a batch's arithmetic depends on what else is in it."""
        own = self.checkpoint
        prepare = own.processor.image_processor
        pixels = own.inputs(prepare, crop_rgb, input_data_format="channels_last")
        with own.halved():
            return unit(array(own.network.get_image_features(**pixels).pooler_output[0]))

    def log_odds(self, seen: Any, text: str) -> float:
        return float(self._scale * seen @ self._vector(PROMPT.format(text)) + self._bias)

    def survey(self, seen: Any, words: tuple[str, ...]) -> Floats | None:
        """The same for each of a list of words that never changes."""
        vectors = stored_vectors(self.checkpoint.stamp, words, self._embed)
        return np.asarray(self._scale * vectors @ seen + self._bias, np.float64)

    def _embed(self, text: str) -> Vectors:
        own = self.checkpoint
        longest = own.network.config.text_config.max_position_embeddings
        options = {"padding": "max_length", "truncation": True, "max_length": longest}
        tokens = own.inputs(own.processor.tokenizer, own.parts_of(text.lower(), longest), **options)
        with own.halved():  # SigLIP was trained to attend to its padding
            features = own.network.get_text_features(input_ids=tokens.input_ids).pooler_output
        return unit(unit(array(features)).mean(axis=0))


class Answering:
    """A vision-language model is asked yes or no, which takes a pass for each text."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint, processor = checkpoint, checkpoint.processor
        if hasattr(processor.image_processor, "do_image_splitting"):
            processor.image_processor.do_image_splitting = False  # a crop needs no tiles
        self._yes, self._no = map(self._first_tokens, ("yes", "no"))
        checkpoint.halve()

    def see(self, crop_rgb: Image) -> Image:
        return crop_rgb

    def log_odds(self, seen: Any, text: str) -> float:
        from PIL.Image import fromarray

        own = self.checkpoint
        content = [{"type": "image"}, {"type": "text", "text": QUESTION.format(text)}]
        chat = [{"role": "user", "content": content}]
        prompt = own.processor.apply_chat_template(chat, add_generation_prompt=True)
        inputs = own.inputs(own.processor, text=prompt, images=[fromarray(seen)])
        with own.halved():
            logits = own.network(**inputs).logits[0, -1].float()
        return float(torch.logsumexp(logits[self._yes], 0) - torch.logsumexp(logits[self._no], 0))

    def survey(self, seen: Any, words: tuple[str, ...]) -> Floats | None:
        return None

    def _first_tokens(self, word: str) -> list[int]:
        spellings = [space + each for space in ("", " ") for each in (word, word.title())]
        encode = self.checkpoint.processor.tokenizer.encode
        return sorted({encode(each, add_special_tokens=False)[0] for each in spellings})


Examiner = Comparing | Answering


@lru_cache(maxsize=1)
def examiner_named(name: str, device: str | None) -> Examiner:
    tasks = "ZeroShotImageClassification", "ImageTextToText"
    checkpoint = load(name, tasks, "SigLIP, CLIP or a vision-language model", device)
    compares = hasattr(checkpoint.network, "logit_scale")
    return Comparing(checkpoint) if compares else Answering(checkpoint)
