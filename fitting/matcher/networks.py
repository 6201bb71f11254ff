"""The matcher's two networks: a pretrained encoder of words, and a head that weighs them."""

from itertools import pairwise

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

from singleout.judges.screen.elements import FACTS, FIELDS, PLACINGS
from singleout.judges.screen.inputs import FLAGS
from singleout.judges.spelling import WAYS

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"  # Apache-2.0
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
WIDTH, HEADS, LAYERS, LONGEST = 384, 12, 6, 512
SENSE, HIDDEN = 32, 96
ROW = 32  # pieces, where short texts are packed together
OWN_FIELDS = 3  # whose own words must be accounted for


def pretrained(name):
    return hf_hub_download(PRETRAINED, name, revision=REVISION)


class Layer(nn.Module):
    def __init__(self, weights, prefix):
        super().__init__()

        def module(kind, *names):
            own = {
                part: torch.cat([weights[f"{prefix}{name}.{part}"] for name in names])
                for part in ("weight", "bias")
            }
            shape = own["weight"].shape
            made = nn.LayerNorm(WIDTH, 1e-12) if kind is nn.LayerNorm else kind(*shape[::-1])
            made.load_state_dict(own)
            return made

        self.mix = module(nn.Linear, *(f"attention.self.{n}" for n in ("query", "key", "value")))
        self.out = module(nn.Linear, "attention.output.dense")
        self.first_norm = module(nn.LayerNorm, "attention.output.LayerNorm")
        self.up = module(nn.Linear, "intermediate.dense")
        self.down = module(nn.Linear, "output.dense")
        self.second_norm = module(nn.LayerNorm, "output.LayerNorm")

    def forward(self, x, barred):
        texts, length = x.shape[:2]
        mixed = self.mix(x).reshape(texts, length, 3, HEADS, -1).permute(2, 0, 3, 1, 4)
        scores = mixed[0] @ mixed[1].transpose(2, 3) * (WIDTH // HEADS) ** -0.5 + barred
        heard = (scores.softmax(3) @ mixed[2]).transpose(1, 2).reshape(texts, length, WIDTH)
        x = self.first_norm(x + self.out(heard))
        return self.second_norm(x + self.down(functional.gelu(self.up(x))))


class Encoder(nn.Module):
    """MiniLM (Wang et al., 2020), with only the word pieces that have these `numbers` in it."""

    def __init__(self, numbers):
        super().__init__()
        weights = load_file(pretrained("model.safetensors"))
        pieces, places, kinds = (
            weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        self.pieces = nn.Embedding.from_pretrained(pieces[numbers])
        self.places = nn.Embedding.from_pretrained(places + kinds[0])
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.norm.load_state_dict(
            {part: weights[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias")}
        )
        self.layers = nn.ModuleList(Layer(weights, f"encoder.layer.{n}.") for n in range(LAYERS))

    def forward(self, ids, pooling):
        places = torch.arange(ids.shape[1]).clamp(max=LONGEST - 1)
        return pooled(self.read(ids, places, (ids == 0)[:, None]), pooling)

    def packed(self, ids, pooling):
        """The same, with several texts to a row, so that training spends little on padding."""
        is_piece, length = ids > 0, max(ROW, ids.shape[1])
        used, starts = [], []
        for count in is_piece.sum(1).tolist():
            row = next((at for at, each in enumerate(used) if each + count <= length), len(used))
            used += [0] * (row == len(used))
            starts.append(row * length + used[row])
            used[row] += count
        texts, places = is_piece.nonzero().T
        spots = (torch.tensor(starts)[:, None] + torch.arange(ids.shape[1])) * is_piece
        rows = torch.zeros(3, len(used) * length, dtype=torch.long)
        rows[:, spots[is_piece]] = torch.stack([ids[is_piece], places, texts + 1])
        ids, places, owners = rows.unflatten(1, (-1, length))
        read = self.read(ids, places, owners[:, None] != owners[..., None])
        return pooled(functional.embedding(spots, read.flatten(0, 1)), pooling)

    def read(self, ids, places, is_barred):
        x = self.norm(self.pieces(ids) + self.places(places))
        barred = is_barred[:, None] * -1e4
        for layer in self.layers:
            x = layer(x, barred)
        return x.float()


def pooled(pieces, pooling):
    return functional.normalize(pooling @ pieces, dim=2)


def layers(*widths):
    steps = [(nn.Linear(a, b), nn.ReLU()) for a, b in pairwise(widths)]
    return nn.Sequential(*(each for step in steps for each in step))


def by_field(slots, axis):
    """The most of each field's slots."""
    return torch.stack([each.max(axis)[0] for each in slots.split([*FIELDS.values()], axis)], axis)


class Beside(nn.Module):
    """Each element hears how its neighbours fit: a label gives way to its box, or helps it."""

    def __init__(self):
        super().__init__()
        self.told = nn.Linear(HIDDEN + 2, HIDDEN // 2)
        self.mine = nn.Linear(HIDDEN + 2, HIDDEN // 2, bias=False)
        self.placed = nn.Linear(PLACINGS, HIDDEN // 2, bias=False)
        self.heard = layers(HIDDEN // 2, HIDDEN // 2)
        self.out = nn.Sequential(layers(HIDDEN + HIDDEN // 2, HIDDEN), nn.Linear(HIDDEN, HIDDEN))
        for weight in self.out[1].parameters():
            nn.init.zeros_(weight)

    def forward(self, hidden, standing, neighbours, placings):
        known = torch.cat([hidden, standing], 2)
        pairs = self.told(known)[:, neighbours] + self.mine(known)[:, :, None]
        heard = self.heard((pairs + self.placed(placings)).relu()) * placings[..., :1]
        return hidden + self.out(torch.cat([hidden, heard.max(2)[0]], 2))


def standing_of(log_odds):
    """How far each element is behind the best."""
    behind = (log_odds - log_odds.amax(1, keepdim=True)).clamp(min=-8)
    return torch.cat([behind / 2, behind.exp()], 2)


class Head(nn.Module):
    """Each element's log odds of fitting each phrase.

    The axes are: b, phrases; n, their words; s, the screen's texts; l, a text's words; w, all the
    screen's words; e, elements; k, slots.
    """

    def __init__(self):
        super().__init__()
        pair, whole = WAYS + 3, 8
        self.sense = nn.Sequential(nn.Dropout(0.15), nn.Linear(WIDTH, SENSE), nn.Tanh())
        self.gist = nn.Sequential(nn.Dropout(0.15), nn.Linear(WIDTH, SENSE), nn.Tanh())
        self.of_word = nn.Linear(SENSE + FLAGS + 2 * pair, HIDDEN)
        self.of_match = nn.Linear(len(FIELDS) * pair, HIDDEN, bias=False)
        self.of_element = nn.Linear(FACTS, HIDDEN, bias=False)
        self.said = layers(HIDDEN, HIDDEN // 2)
        self.written = layers(SENSE + WAYS + 1, SENSE, SENSE // 2)
        own = len(FIELDS) * whole + OWN_FIELDS * SENSE + FACTS
        self.alone = layers(HIDDEN + own + 2 * SENSE, 3 * HIDDEN, HIDDEN)
        self.first = nn.Linear(HIDDEN, 1)
        self.beside = Beside()
        self.among = nn.Sequential(layers(2 * HIDDEN + 3, HIDDEN), nn.Linear(HIDDEN, 1))

    def forward(
        self, phrase, is_word, flags, likeness, wholes,
        texts, words, spans, present, slots, weights, facts, neighbours, placings,
    ):  # fmt: skip
        gist, said = phrase[:, 0], phrase[:, 1:]
        scale = WIDTH**0.5
        cosines = 2 * (said @ words.T).clamp(min=0)[..., None]
        pairs = torch.cat([likeness, cosines], 3) * is_word[:, :, None, None]  # b n w

        # How well the phrase accounts for each text's words: "Save" does not for "Don't save".
        found = pairs.max(1)[0]  # b w
        senses = self.sense(words * scale).expand(found.shape[0], -1, -1)
        left = self.written(torch.cat([found, senses], 2))[:, spans] * present[..., None]
        counts = present.sum(1)[:, None]
        left = torch.cat([left.max(2)[0], left.sum(2) / counts], 2)  # b s
        covered = (found[:, spans][..., [1, 2, 4]] * present[..., None]).sum(2) / counts
        kinship = 2 * (gist @ texts.T)[..., None]
        wholly = torch.cat([wholes, covered, kinship, torch.ones_like(kinship)], 2)

        # How well each field of each element accounts for each of the phrase's words.
        matches = pairs[:, :, spans].max(3)[0]  # b n s
        to_text = 2 * (said @ texts.T).clamp(min=0)[..., None]
        as_whole = matches[..., 1:2] * covered[:, None, :, :1]
        matches = torch.cat([matches, to_text, as_whole], 3)
        fields = by_field(matches[:, :, slots] * weights[..., None], 3)  # b n e
        best = fields[:, :, :, :OWN_FIELDS].max(3)[0].max(2)[0], fields.max(3)[0].max(2)[0]
        word = self.of_word(torch.cat([self.sense(said * scale), flags, *best], 2))
        each = word[:, :, None] + self.of_match(fields.flatten(3)) + self.of_element(facts)
        each = self.said(each.relu()) * is_word[:, :, None, None]

        firsts = [sum([*FIELDS.values()][:at]) for at in range(OWN_FIELDS)]
        leading, strengths = slots[:, firsts], weights[:, firsts, None]
        meant = self.gist(gist * scale)[:, None]
        own_sense = (self.gist(texts * scale)[leading] * strengths).sum(1)
        evidence = [
            each.max(1)[0],
            each.sum(1) / 3,
            by_field(wholly[:, slots] * weights[..., None], 2).flatten(2),
            (left[:, leading] * strengths).flatten(2),
            facts.expand(each.shape[0], -1, -1),
            meant * own_sense,
            meant.expand(-1, facts.shape[0], -1),
        ]
        hidden = self.alone(torch.cat(evidence, 2))  # b e
        first = self.first(hidden)
        hidden = self.beside(hidden, standing_of(first), neighbours, placings)

        # A fair fit beside a better one is not what was meant.
        second = self.first(hidden)
        shares = second.softmax(1)
        rivals = (shares * hidden).sum(1, keepdim=True).expand_as(hidden)
        context = torch.cat([hidden, rivals, shares, standing_of(second)], 2)
        return (second + self.among(context))[..., 0], first[..., 0]
