"""Embed the everyday nouns with the default models, so that no user has to wait for that.

    python fitting/everyday.py

Run it after a change to vision/models/everyday.toml. It needs no data.
"""

from pathlib import Path

import numpy as np

from singleout.vision.models.pretrained import PROMPT, SHIPPED, Models, common_texts

PACKAGE = Path(__file__).resolve().parent.parent / "vision" / "models"


def main():
    texts, tables = common_texts(), {}
    for model in Models().detector, Models().judge:
        vectors = [model.embed(PROMPT.format(text)) for text in texts]
        tables[model.network.fingerprint()] = np.array(vectors, np.float16)
    np.savez_compressed(PACKAGE / SHIPPED, texts=texts, **tables)


if __name__ == "__main__":
    main()
