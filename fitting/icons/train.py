"""Train the network that names icons, from scratch. README.md says how to run it."""

import argparse
from pathlib import Path

import cv2
import torch
from examples import Examples
from network import Namer, export, word_vectors
from torch import Tensor
from training import train

BATCH = 512


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the families, and takes the drawings")
    parser.add_argument("--minutes", type=float, default=30)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    examples = Examples(options.folder)
    print(len(examples.cells), "glyphs,", len(examples.names.all), "names", flush=True)
    namer = Namer(word_vectors(examples.names.all))

    def loss() -> Tensor:
        inputs, targets, shares = examples.batch(BATCH)
        chances = namer(inputs).float().log_softmax(1)
        return -(chances.gather(1, targets) * shares).sum(1).mean()

    # The optimiser's products are in bfloat16 too, so weights change within this block.
    with torch.autocast("cpu", torch.bfloat16, cache_enabled=False):
        train(namer, loss, 10**9, options.folder / "icons.pt", options.minutes)
    export(namer, examples.names.all)


if __name__ == "__main__":
    main()
