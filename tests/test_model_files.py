"""Loading the pretrained models, and what is said when that fails."""

from types import SimpleNamespace

import numpy as np
import pytest

import singleout
from singleout.vision.extras import has_extra
from singleout.vision.models import files
from singleout.vision.models.pretrained import PROMPT, Models, common_texts, shipped_vectors

pytestmark = pytest.mark.skipif(not has_extra("detect"), reason="needs the detect extra")
BLANK = np.zeros((32, 32, 3), np.uint8)
NEEDED = ["model.safetensors", "vocab.json", "merges.txt"]


@pytest.fixture
def folder(tmp_path):
    """The detector as a user would keep it."""
    source, own = files.folder_of(files.DETECTOR, NEEDED), tmp_path / "owlvit"
    own.mkdir()
    for name in NEEDED:
        (own / name).symlink_to(source / name)
    return own


def refusal(model):
    with pytest.raises(OSError, match=r"^cannot load the model [^\n]*\Z") as raised:
        singleout.analyze(BLANK, detect=True, model=model)
    return str(raised.value)


@pytest.mark.parametrize("name", NEEDED)
def test_a_folder_that_lacks_a_file_is_refused_by_its_name(folder, name):
    (folder / name).unlink()
    assert refusal(folder).endswith(f"the folder lacks {name}")


@pytest.mark.parametrize("name", NEEDED)
def test_a_file_that_was_cut_short_is_refused(folder, name):
    with (folder / name).open("rb") as whole:
        start = whole.read(2000)
    (folder / name).unlink()
    (folder / name).write_bytes(start)
    assert "damaged or cut short" in refusal(folder)


def test_a_mistyped_path_is_refused(tmp_path):
    assert refusal(tmp_path / "owlvti").endswith("there is no such folder")
    assert refusal("./owlvti").endswith("there is no such folder")


def test_another_kind_of_model_is_refused():
    assert "not those of OWL-ViT" in refusal(files.folder_of(files.JUDGE, NEEDED[:1]))


def test_siglip_is_taken_from_beside_the_detectors_folder(folder):
    (folder.parent / "siglip-base-patch16-224").mkdir()
    assert "siglip-base-patch16-224': the folder lacks model.safetensors" in refusal(folder)


def test_the_first_download_is_announced_with_its_size(monkeypatch, capsys, tmp_path):
    import huggingface_hub as hub

    monkeypatch.setattr(hub, "try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr(hub, "get_hf_file_metadata", lambda _: SimpleNamespace(size=612_983_940))
    monkeypatch.setattr(hub, "hf_hub_download", lambda _, name: str(tmp_path / name))
    assert files.folder_of(files.DETECTOR, NEEDED) == tmp_path
    assert "downloading google/owlvit-base-patch32 (613 MB)" in capsys.readouterr().err


def test_the_end_of_a_long_noun_is_heard():
    start = "very " * 20
    red, blue = Models().for_detector(start + "red mug", start + "blue car")
    assert red @ blue < 0.99


def test_the_shipped_vectors_are_the_models_own():
    for model in Models().detector, Models().judge:
        shipped = shipped_vectors(model.network.fingerprint())
        assert list(shipped) == common_texts(), "run fitting/everyday.py"
        assert shipped["mug"] @ model.embed(PROMPT.format("mug")) == pytest.approx(1, abs=1e-3)


def test_a_text_too_long_for_a_model_is_cut_into_equal_parts():
    from singleout.vision.models.transformer import pieces  # which needs torch

    assert pieces([1, 2, 3, 4, 5], 4) == [[1, 2, 3], [4, 5]]
