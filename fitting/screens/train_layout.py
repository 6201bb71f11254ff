"""Train the network that groups a screen's parts. See docs/networks.md.

    python fitting/screens/train_layout.py SCREENS BUILD [--minutes N]

It learns from the parts that the shipped network finds, mistakes and all. Those are kept in
BUILD/graphs, which must be deleted when that network changes much.
"""

import argparse
import random
from pathlib import Path

import numpy as np
import onnx
import torch
from examples import read_examples
from graphs import IGNORED, read_graphs
from torch import Tensor, nn
from torch.nn import functional
from training import as_onnx, fast, in_halves, restore, train

from singleout.vision.screen import layout

WIDTH, EDGE_WIDTH, HEADS, DEPTH = 128, 48, 4, 4
SCREENS_PER_STEP = 8
# So much noise on each input, and so much dropout, keep it from knowing a screen by heart.
NOISE, DROPOUT = 0.15, 0.2
WEIGHTS = Path(layout.__file__).with_name("layout.onnx")


def perceptron(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class Round(nn.Module):
    """Edges hear from their two ends, and a part from its edges and from the whole screen."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.ends = nn.Linear(WIDTH, 4 * EDGE_WIDTH)
        self.edge = nn.Linear(EDGE_WIDTH, EDGE_WIDTH, bias=False)
        self.heed = nn.Linear(EDGE_WIDTH, HEADS)
        self.screen = nn.Linear(EDGE_WIDTH, EDGE_WIDTH)
        self.node = perceptron(WIDTH + (HEADS + 1) * EDGE_WIDTH, 2 * WIDTH, WIDTH)

    def forward(self, nodes, edges, neighbours, shares):
        normed = self.norm(nodes)
        mine, theirs, told, common = self.ends(normed).chunk(4, dim=1)
        news = (self.edge(edges) + mine[:, None] + functional.embedding(neighbours, theirs)).relu()
        heed = self.heed(news).transpose(1, 2).contiguous().softmax(2)
        heard = heed @ (news + functional.embedding(neighbours, told))
        screen = (shares > 0).to(common.dtype).T @ self.screen(shares @ common.relu())
        evidence = torch.cat([normed, heard.flatten(1), screen], dim=1)
        nodes = nodes + self.node(functional.dropout(evidence, DROPOUT, self.training))
        return nodes, edges + news


class Network(nn.Module):
    def __init__(self, node_width: int, edge_width: int) -> None:
        super().__init__()
        self.node = perceptron(node_width, WIDTH, WIDTH)
        self.edge = perceptron(edge_width, EDGE_WIDTH, EDGE_WIDTH)
        self.rounds = nn.ModuleList(Round() for _ in range(DEPTH))
        self.norm, self.ends = nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * EDGE_WIDTH)
        self.of_node = nn.Linear(WIDTH, sum(layout.WIDTHS))
        self.of_edge = perceptron(EDGE_WIDTH, EDGE_WIDTH, 1 + len(layout.FAMILIES))

    def forward(self, nodes, edges, neighbours, shares=None) -> tuple[Tensor, Tensor]:
        """`shares` has a row for each screen, which averages its parts. Else there is one."""
        if shares is None:
            shares = torch.ones_like(nodes[:, :1].T).softmax(1)
        nodes, edges = self.node(nodes), self.edge(edges)
        for each in self.rounds:
            nodes, edges = each(nodes, edges, neighbours, shares)
        nodes = self.norm(nodes)
        mine, theirs = self.ends(nodes).chunk(2, dim=1)
        edges = edges + mine[:, None] + functional.embedding(neighbours, theirs)
        return self.of_node(nodes), self.of_edge(edges)


def error(nodes: Tensor, edges: Tensor, truth, weights: Tensor) -> Tensor:
    is_real, roles, states, *families = nodes.float().split(layout.WIDTHS, dim=1)
    known, told = truth["is_real"] != IGNORED, truth["roles"] != IGNORED
    yes_or_no = functional.binary_cross_entropy_with_logits
    wrong = known * yes_or_no(is_real[:, 0], truth["is_real"].float(), reduction="none")
    wrong += functional.cross_entropy(roles, truth["roles"], reduction="none")
    wrong += 2 * told * yes_or_no(states, truth["states"].float(), reduction="none").sum(1)
    for scores, kinds in zip(families, truth["kinds"].T, strict=True):
        wrong += 0.3 * functional.cross_entropy(scores, kinds, reduction="none")
    # Groups are numbered from 0, and two parts that are in none say nothing of each other.
    mine, theirs = truth["groups"][:, None], truth["groups"][truth["neighbours"]]
    counts = (told[:, None] & told[truth["neighbours"]])[..., None] & ((mine >= 0) | (theirs >= 0))
    links = yes_or_no(edges.float(), (mine == theirs).float(), reduction="none") * counts
    wrong += links.sum(1) @ torch.tensor([0.5, 0.12, 0.04, 0.06, 0.04])
    return (wrong * weights).sum() / weights.sum()


def batch_of(graphs):
    """The screens as one graph. A crowded one counts for more, though not in proportion."""
    sizes = [len(each["nodes"]) for each in graphs]
    batch = {n: torch.from_numpy(np.concatenate([g[n] for g in graphs])) for n in graphs[0]}
    screens = torch.repeat_interleave(torch.tensor(sizes))
    batch["neighbours"] = batch["neighbours"] + torch.tensor([0, *np.cumsum(sizes)])[screens, None]
    shares = functional.one_hot(screens).T / torch.tensor(sizes)[:, None]
    return batch, shares, shares.sum(0) ** 0.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("screens", type=Path)
    parser.add_argument("build", type=Path, help="takes the graphs and the checkpoint")
    parser.add_argument("--minutes", type=float, default=22)
    parser.add_argument("--rate", type=float, default=0.4, help="of the usual learning rate")
    parser.add_argument("--onward", action="store_true", help="start from the shipped weights")
    options = parser.parse_args()
    examples = read_examples(options.screens, options.build / "examples")
    graphs = read_graphs([each for each in examples if not each.held_back], options.build)
    torch.manual_seed(0)
    chance, checkpoint = random.Random(), options.build / "layout.pt"
    network = Network(graphs[0]["nodes"].shape[1], graphs[0]["edges"].shape[2])
    if checkpoint.exists():
        network.load_state_dict(torch.load(checkpoint))
    # A crowded screen is drawn less often, as it takes longer.
    shares = np.cumsum([min(1, 200 / len(each["nodes"])) for each in graphs])

    def loss() -> Tensor:
        drawn = chance.choices(graphs, cum_weights=shares, k=SCREENS_PER_STEP)
        batch, screens, weights = batch_of(drawn)
        nodes, edges = batch["nodes"].float(), batch["edges"].float()
        nodes += NOISE * torch.randn_like(nodes)
        edges += NOISE / 2 * torch.randn_like(edges)
        with fast():
            scores = network(nodes, edges, batch["neighbours"], screens)
        return error(*scores, batch, weights)

    if options.onward and not checkpoint.exists():
        restore(network, WEIGHTS, loss)
    train(network, loss, 10**6, checkpoint, options.minutes, options.rate)
    batch, *_ = batch_of(graphs[:1])
    inputs = {"nodes": batch["nodes"].float(), "edges": batch["edges"].float()}
    inputs["neighbours"] = batch["neighbours"]
    onnx.save(in_halves(as_onnx(network, inputs, dict.fromkeys(inputs, "n"))), WEIGHTS)


if __name__ == "__main__":
    main()
