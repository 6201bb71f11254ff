"""Train the screen's matcher on the texts beside this script, and write it into the package.

    python fitting/matcher/train.py build/matcher

The head learns first, over the pretrained encoder, and then the encoder's upper layers learn with
it. That makes the head too sure, since the encoder comes to know the instructions by heart. So the
head learns last from instructions that the encoder has not seen. A run resumes from the
checkpoints in the folder. Figures are for the screens held back.
"""

import argparse
import multiprocessing
import os
import random
import time
from collections import defaultdict
from copy import deepcopy
from functools import partial
from itertools import count
from pathlib import Path
from zlib import crc32

import numpy as np
import torch
from batches import VOCABULARY, drawn, example
from export import PACKAGE, export
from generated import CONTROLS, Writer
from misreading import Misreader
from networks import LAYERS, Encoder, Head, pretrained
from screens import read_screens, whole_view
from tokenizers import BertWordPieceTokenizer
from torch.nn import functional
from training import fast

from singleout.judges.screen.inputs import pieces_of
from singleout.judges.spelling import words_of
from singleout.vision.screen.icons import icon_names

# Each stage's steps, and the learning rates of the head and of the encoder.
STAGES = {"head": (3500, 2e-3, 0), "both": (30000, 6e-4, 5e-5), "last": (6000, 4e-4, 0)}
TUNED_LAYERS = 4
# One screen in this many is kept from the encoder, beside those written for the last stage.
UNSEEN = 10
# The tuned encoder is mixed with the pretrained one, for new wording (Wortsman et al., 2022).
TUNED_SHARE = 0.9
# The pieces are listed from the commonest down. Rarer ones are kept only if the texts have them.
COMMON_PIECES = 13_000
# Icons and roles recur on every screen, so their vectors are worked out only this often.
REFRESH = 300
REPORT = 500


def choose_pieces(screens):
    """Write the package's list of word pieces, and give their numbers in the pretrained model."""
    names = Path(pretrained("vocab.txt")).read_text("utf-8").splitlines()
    own = PACKAGE / "pieces.txt"
    texts = [text for screen in screens for text, _ in screen.instructions]
    texts += [each.text or "" for screen in screens for each in screen.elements]
    texts += icon_names()
    texts += [
        name for table in (VOCABULARY.icons, VOCABULARY.roles) for n in table.values() for name in n
    ]
    used = {
        at
        for each in BertWordPieceTokenizer(pretrained("vocab.txt")).encode_batch(texts)
        for at in each.ids
    }
    kept = [
        name
        for at, name in enumerate(names)
        if not name.startswith("[unused")
        and (at in used or at < COMMON_PIECES or len(name.removeprefix("##")) <= 2)
    ]
    own.write_text("\n".join(kept), "utf-8")


def piece_numbers():
    names = Path(pretrained("vocab.txt")).read_text("utf-8").splitlines()
    numbers = {name: at for at, name in enumerate(names)}
    return [numbers[name] for name in (PACKAGE / "pieces.txt").read_text("utf-8").split("\n")]


class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder, self.head = Encoder(piece_numbers()).requires_grad_(False), Head()
        self.known, self.is_tuned = {}, False

    def vectors(self, texts, *, steady):
        """`steady` texts are encoded once, and teach the encoder nothing."""
        found = {words: self.known[words] for words in texts if words in self.known}
        wanted = sorted({*texts} - {*found}, key=lambda words: (-len(words), words))
        if wanted:
            with torch.set_grad_enabled(self.training and not steady), fast():
                rows = self.encoder.packed(*map(torch.from_numpy, pieces_of(wanted)))
            pairs = zip(wanted, rows.float().unbind(), strict=True)
            found |= {words: row[: 1 + len(words)] for words, row in pairs}
        if steady:
            self.known |= {words: found[words].half() for words in wanted}
        return [found[words].float() for words in texts]

    def forward(self, page, phrases):
        texts = page.elements.texts
        recurs = [not self.is_tuned or len(t.names) > 1 or len(t.words) > 6 for t in texts]
        vectors = {}
        for steady in True, False:
            chosen = [t.words for t, each in zip(texts, recurs, strict=True) if each == steady]
            vectors |= zip(chosen, self.vectors(chosen, steady=steady), strict=True)
        screen = [vectors[text.words] for text in texts]
        said = [page.against(phrase) for phrase in phrases]
        phrase = self.vectors(list(map(words_of, phrases)), steady=not self.is_tuned)
        arrays = page.spans, page.present, *page.elements.inputs.values()
        return (
            padded(phrase),
            padded([torch.ones(len(each.flags)) for each in said]),
            *(padded(list(map(torch.from_numpy, each))) for each in zip(*said, strict=True)),
            torch.stack([each[0] for each in screen]),
            torch.cat([each[1:] for each in screen]),
            *map(torch.from_numpy, arrays),
        )

    def log_odds(self, page, phrases):
        """The final ones and the first. Phrases of like length go together, to save on padding."""
        phrase, is_word, flags, likeness, wholes, *screen = self(page, phrases)
        lengths, parts = is_word.sum(1).long(), []
        for rows in (order := lengths.argsort()).chunk(3):
            words = [each[rows, : lengths[rows[-1]]] for each in (is_word, flags, likeness)]
            said = phrase[rows, : 1 + lengths[rows[-1]]]
            parts.append(torch.stack(self.head(said, *words, wholes[rows], *screen)))
        return torch.cat(parts, 1)[:, order.argsort()]


def padded(rows):
    return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)


def loss_of(log_odds, targets):
    """Of the objects that stand for one target, the likeliest fits and the others do not."""
    truth = torch.zeros_like(log_odds)
    for row, groups in enumerate(targets):
        for group in groups:
            truth[row, group[log_odds[row, group].argmax()]] = 1
    counts = truth.sum(1, keepdim=True)
    fits = functional.binary_cross_entropy_with_logits(log_odds, truth, reduction="none")
    choice = -(truth * log_odds.log_softmax(1)).sum(1, keepdim=True) / counts.clamp(min=1)
    return (fits.sum(1, keepdim=True) / counts.clamp(min=1) ** 0.7 + choice).mean(), choice.mean()


@torch.no_grad()
def report(model, screens, captions, misreader):
    model.eval()
    tally, chance = defaultdict(list), random.Random(0)
    for screen in screens:
        written = "walked" if screen.pixels else "sketched"
        view = screen.pixels or misreader.view(screen, chance)
        generated = Writer(screen, captions, chance).write(6)
        if not (said := [each for each in screen.instructions + generated if words_of(each[0])]):
            continue
        page, phrases, targets = example(screen, view, said)
        chances = model.log_odds(page, phrases)[0].sigmoid()
        for at, (row, groups) in enumerate(zip(chances, targets, strict=True)):
            kind, meant = written if at < len(screen.instructions) else "generated", said[at][1]
            best, second = [*row.sort(descending=True)[0].tolist(), 0][:2]
            is_right = any(row.argmax() in group for group in groups)
            is_sure = best > 0.7 and second < 0.3
            if len(meant) == 1:
                tally[kind, "picks"].append(is_right)
                tally[kind, "passes"].append(is_sure and is_right)
            if is_sure:
                tally[kind, "sure_right"].append(is_right and len(meant) == 1)
    for kind in sorted({kind for kind, _ in tally}):
        figures = (
            f"{name} {np.mean(each):.3f}" for (k, name), each in sorted(tally.items()) if k == kind
        )
        print(f"  {kind}:", *figures, flush=True)
    model.train()


def train(model, stage, draw, folder, workers):
    """The workers share the weights, and take no turns (Recht et al., 2011)."""
    checkpoint, done = folder / f"{stage}.pt", 0
    if checkpoint.exists():
        weights, done = torch.load(checkpoint)
        model.load_state_dict(weights, strict=False)
    model.is_tuned, model.known = STAGES[stage][2] > 0, {}
    model.encoder.layers[LAYERS - TUNED_LAYERS :].requires_grad_(model.is_tuned)
    shared = model.share_memory(), stage, draw, checkpoint, multiprocessing.Value("i", done)
    torch.multiprocessing.start_processes(work, shared, workers, start_method="fork")
    return done < STAGES[stage][0]


def work(_, model, stage, draw, checkpoint, done):
    steps, *rates = STAGES[stage]
    tuned = {"params": model.encoder.layers.parameters(), "weight_decay": 0}
    groups = [{"params": model.head.parameters()}, tuned]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.03, fused=True)
    losses, start = [], time.monotonic()
    for own_step in count(1):
        with done.get_lock():
            step = done.value = done.value + 1
        if step > steps:
            return
        if model.is_tuned and own_step % REFRESH == 0:
            model.known = {}
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * min(own_step / 50, 1.0, 2 * (1.02 - step / steps))
        if (drawing := draw(random.Random(f"{stage} {step}"))) is not None:
            page, phrases, targets = drawing
            final, first = model.log_odds(page, phrases)
            loss, _ = loss_of(final, targets)
            optimizer.zero_grad()
            (loss + 0.3 * loss_of(first, targets)[1]).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
            optimizer.step()
            losses.append(loss.item())
        if step % REPORT == 0:
            learned = {n: w for n, w in model.state_dict().items() if ".pieces." not in n}
            torch.save((learned, step), checkpoint)
            seconds = time.monotonic() - start
            print(f"{stage} {step}: loss {np.mean(losses):.3f}, {seconds:.0f} s", flush=True)
            losses = []


def is_kept_from_encoder(screen):
    return screen.for_last_stage or crc32(screen.name.encode()) % UNSEEN == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="takes the checkpoints")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    options = parser.parse_args()
    folder = options.folder
    torch.set_num_threads(1)
    folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    screens = read_screens()
    if not (folder / "head.pt").exists():
        choose_pieces(screens)
    held_back = [screen for screen in screens if screen.held_back and screen.instructions]
    screens = [screen for screen in screens if not screen.held_back]
    captions = [e.text for s in screens for e in s.elements if e.role in CONTROLS and e.text]
    captions = [text for text in captions if len(text) < 30 and words_of(text)]
    unseen = [each for each in screens if is_kept_from_encoder(each)]
    seen = [each for each in screens if not is_kept_from_encoder(each)]
    model, misreader = Model(), Misreader(screens)
    untuned = deepcopy(model.encoder.state_dict())
    for stage, own in zip(STAGES, [screens, seen, unseen], strict=True):
        if own is unseen:
            tuned = model.encoder.state_dict()
            model.encoder.load_state_dict(
                {n: untuned[n].lerp(tuned[n], TUNED_SHARE) for n in tuned}
            )
        if train(model, stage, partial(drawn, own, captions, misreader), folder, options.workers):
            report(model, held_back, captions, misreader)
    page, phrases, _ = example(screens[0], whole_view(screens[0]), screens[0].instructions[:1])
    with torch.no_grad():
        export(model.eval(), pieces_of(page.words), model(page, phrases))


if __name__ == "__main__":
    main()
