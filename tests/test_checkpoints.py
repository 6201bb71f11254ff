"""Any checkpoint by its name or folder, and what is said when one cannot be loaded."""

import shutil

import numpy as np
import pytest
from commands import run, write_cases
from PIL import Image
from skimage import data

import singleout
from singleout.vision.extras import has_extra
from singleout.vision.models import checkpoints
from singleout.vision.models.calibration import calibration_for, read_calibration
from singleout.vision.models.pretrained import Models

pytestmark = pytest.mark.skipif(not has_extra("detect"), reason="needs the detect extra")
BLANK = np.zeros((32, 32, 3), np.uint8)
SMALL = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
SMALL |= {"num_hidden_layers": 1}
PAIR = np.hstack([data.chelsea()[:256, 80:380], data.coffee()[30:286, 140:440]])
HALVES = [(0, 0, 300, 256), (300, 0, 600, 256)]


def clip_tokenizer():
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(checkpoints.folder_of(checkpoints.DETECTOR))


def owlv2():
    import transformers as t

    vision = SMALL | {"image_size": 64, "patch_size": 16}
    config = t.Owlv2Config(
        text_config=SMALL, vision_config=vision, projection_dim=32, initializer_factor=0.1
    )
    images = t.Owlv2ImageProcessorPil(size={"height": 64, "width": 64})
    return t.Owlv2ForObjectDetection(config), t.Owlv2Processor(images, clip_tokenizer())


def grounding_dino():
    import transformers as t

    words = "[PAD] [UNK] [CLS] [SEP] [MASK] . the cat cup object red"
    tokenizer = t.BertTokenizer({word: at for at, word in enumerate(words.split())})
    swin = t.SwinConfig(embed_dim=8, depths=[1] * 4, num_heads=[1] * 4, out_indices=[2, 3, 4])
    widths = dict.fromkeys(["d_model", "encoder_ffn_dim", "decoder_ffn_dim"], 32)
    config = t.GroundingDinoConfig(
        backbone_config=swin,
        text_config=SMALL | {"model_type": "bert", "vocab_size": 16},
        encoder_layers=1,
        decoder_layers=2,
        num_queries=20,
        **widths,
    )
    images = t.GroundingDinoImageProcessorPil(size={"shortest_edge": 128, "longest_edge": 256})
    return t.GroundingDinoForObjectDetection(config), t.GroundingDinoProcessor(images, tokenizer)


def clip():
    import transformers as t

    vision = SMALL | {"image_size": 32, "patch_size": 16}
    network = t.CLIPModel(t.CLIPConfig(text_config=SMALL, vision_config=vision, projection_dim=8))
    images = t.CLIPImageProcessorPil(size={"shortest_edge": 32}, crop_size=32)
    return network, t.CLIPProcessor(images, clip_tokenizer())


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Small models with random weights, as `save_pretrained` writes them."""
    import torch

    torch.manual_seed(0)
    root = tmp_path_factory.mktemp("models")
    for make in owlv2, grounding_dino, clip:
        for part in make():
            part.save_pretrained(root / make.__name__)
    return root


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved / "owlv2", tmp_path / "owlv2")


def refusal(model, **options):
    with pytest.raises(OSError, match=r"^cannot load the model [^\n]*\Z") as raised:
        singleout.analyze(BLANK, detect=True, model=model, **options)
    return str(raised.value)


@pytest.mark.parametrize("name", ["owlv2", "grounding_dino"])
def test_any_detector_gives_boxes_in_the_picture_and_random_weights_promise_nothing(saved, name):
    scene = singleout.analyze(PAIR, detect=True, model=saved / name, judge=saved / "clip")
    found = scene.resolve("the red cup")
    assert found.verdict not in ("unique", "not_understood") and found.ranking
    xyxy = scene.measured.xyxy
    assert xyxy.min() >= 0 and (xyxy[:, 2:] <= (600, 256)).all()
    assert scene.resolve("the cat").degrees.tolist() != found.degrees.tolist()


@pytest.mark.parametrize(
    "judge", ["google/siglip2-base-patch16-224", "HuggingFaceTB/SmolVLM-256M-Instruct"]
)
def test_another_judge_tells_a_cat_from_a_cup(judge):
    scene = singleout.analyze(PAIR, boxes=HALVES, detect=True, judge=judge, device="cpu")
    cat, cup = scene.measured.features
    assert cat.examined("cat") > cup.examined("cat") + 1 and cup.examined("cup") > cat.examined(
        "cup"
    )
    assert [scene.resolve(f"the {noun}").ranking[0] for noun in ("cat", "cup")] == [0, 1]
    assert scene.resolve("the zebra").verdict in ("no_match", "unsure")


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("config.json", "lacks config.json"),
        ("model.safetensors", "missing or damaged"),
        ("tokenizer.json", "lacks its tokenizer"),
    ],
)
def test_a_folder_that_lacks_a_file_is_refused(folder, name, why):
    (folder / name).unlink()
    assert why in refusal(folder)


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_file_that_was_cut_short_is_refused(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:200])
    assert "missing or damaged" in refusal(folder)


def test_a_mistyped_path_and_another_kind_of_model_are_refused(saved, tmp_path):
    assert refusal(tmp_path / "owlvti").endswith("there is no such folder")
    assert refusal("./owlvti").endswith("there is no such folder")
    assert refusal(saved / "clip").endswith("it is clip, which is not a zero-shot detector")
    assert "which is not SigLIP" in refusal(saved / "owlv2", judge=saved / "grounding_dino")


def test_the_default_judge_is_taken_from_beside_the_detectors_folder(folder):
    (folder.parent / "siglip-base-patch16-224").mkdir()
    assert "siglip-base-patch16-224': the folder lacks config.json" in refusal(folder)


def test_a_failed_download_says_why(monkeypatch, capsys):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert "offline mode is enabled" in refusal("nobody/nothing").casefold()
    assert "downloading nobody/nothing" in capsys.readouterr().err


@pytest.mark.parametrize(("device", "why"), [("gpu", "must be like"), ("xpu", "torch sees only")])
def test_a_device_that_is_not_there_is_refused(saved, device, why):
    with pytest.raises(ValueError, match=why):
        singleout.analyze(BLANK, detect=True, model=saved / "owlv2", device=device)


def test_a_gpu_that_cannot_take_the_weights_leaves_them_on_the_cpu(folder, monkeypatch):
    import torch

    if torch.backends.mps.is_built():
        pytest.skip("this torch can use MPS")
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("mps"))
    with pytest.warns(UserWarning, match="using the CPU, as mps failed"):
        assert Models.named(folder).detector.checkpoint.network.device.type == "cpu"


def test_the_end_of_a_long_description_is_heard():
    detector, start = Models().detector, "very " * 20
    seen = detector.see(PAIR)
    cat, cup = (detector.propose(seen, start + noun).log_odds for noun in ("cat", "cup"))
    assert np.abs(cat - cup).max() > 0.5


def labelled_cases(folder):
    """Six pictures of a cat and a cup, each with phrases that fit and phrases that do not."""
    rows = []
    for at in range(6):
        Image.fromarray(np.roll(PAIR, 300 * (at % 2), axis=1)[at:]).save(folder / f"{at}.png")
        cat, cup = (f"{300 * side},0,{300 * side + 300},250" for side in (at % 2, 1 - at % 2))
        rows += [(f"{at}.png", "the cat", cat, ""), (f"{at}.png", "the coffee cup", cup, "")]
        rows += [(f"{at}.png", f"the {noun}", "", "no_match") for noun in ("zebra", "bus")]
    return write_cases(folder / "cases.csv", rows, ("image", "phrase", "box", "expect"))


def test_calibrate_learns_how_far_to_believe_a_judge_and_other_calls_take_its_file(saved, tmp_path):
    file, judge = tmp_path / "own.toml", saved / "clip"
    done = run("calibrate", labelled_cases(tmp_path), "--judge", judge, "-o", file)
    assert "cross-validated" in done.stdout and "sure_right" in done.stdout
    fitted, cautious = read_calibration(file).cards["best"], calibration_for("", "").cards["best"]
    # The random judge says nothing, so the detector's word counts for more.
    assert fitted["detected"] > cautious["detected"] and fitted != cautious
    scene = singleout.analyze(PAIR, detect=True, calibration=file)
    plain = singleout.analyze(PAIR, detect=True, judge=judge)
    assert scene.resolve("the cat").degrees.max() > plain.resolve("the cat").degrees.max()
    with pytest.raises(ValueError, match="was fitted to"):
        singleout.analyze(PAIR, detect=True, calibration=file, judge=checkpoints.JUDGE)


def test_calibrate_overwrites_nothing_else_and_needs_targets(tmp_path):
    cases = write_cases(tmp_path / "cases.csv", [("a.png", "the cat")], ("image", "phrase"))
    (tmp_path / "mine.toml").write_text("precious = true")
    assert "would be lost" in run("calibrate", cases, "-o", tmp_path / "mine.toml").stderr
    assert "line 2: give the target" in run("calibrate", cases, "-o", tmp_path / "new.toml").stderr


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (("version = 1", "version = 2"), "not a file that"),
        (("share =", "shore ="), "unknown cue 'shore'"),
        (("[cards.rival]", "[cards.rivals]"), "needs cards.rival"),
        (("base = 0.000", "base = nan"), "finite"),
    ],
)
def test_a_calibration_that_was_edited_wrongly_is_refused(tmp_path, change, why):
    (tmp_path / "own.toml").write_text(Models().calibration.as_toml("").replace(*change))
    with pytest.raises(ValueError, match=why):
        read_calibration(tmp_path / "own.toml")
