"""Outputs are checked before the work, and written whole or not at all."""

import errno
import os
import stat
from pathlib import Path

import pytest

from singleout.files.checks import check_outputs
from singleout.files.writing import drafting, replacing


@pytest.fixture
def kept(tmp_path):
    (path := tmp_path / "kept.txt").write_text("earlier")
    return path


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_an_input_is_known_under_any_name(kept, tmp_path, link):
    link(other := tmp_path / "other.txt", kept)
    for output, source in (other, kept), (kept, other):
        with pytest.raises(ValueError, match="would overwrite the input"):
            check_outputs([None, output], [None, source])


def test_two_outputs_cannot_share_a_file_that_is_yet_to_be_made(tmp_path):
    (tmp_path / "here").symlink_to(tmp_path)
    with pytest.raises(ValueError, match="given twice"):
        check_outputs([tmp_path / "new.txt", tmp_path / "here" / "new.txt"], [])


@pytest.mark.parametrize("name", ["missing/new.txt", "kept.txt/new.txt", ".", "n" * 300])
def test_a_place_that_cannot_be_written_is_named(kept, tmp_path, name):
    with pytest.raises((OSError, ValueError)) as raised:
        check_outputs([tmp_path / name], [])
    assert str(tmp_path / name) in str(raised.value)


def test_checking_leaves_no_trace_and_lets_devices_be_shared(kept, tmp_path):
    check_outputs([kept, tmp_path / "new.txt", Path(os.devnull), Path(os.devnull)], [])
    assert (list(tmp_path.iterdir()), kept.read_text()) == ([kept], "earlier")


def test_a_failed_write_keeps_the_earlier_file_and_names_it(kept, tmp_path):
    with pytest.raises(OSError, match=r"kept\.txt"), replacing(kept) as file:
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert (list(tmp_path.iterdir()), kept.read_text()) == ([kept], "earlier")


def test_an_error_names_the_output_and_not_its_draft(tmp_path):
    with pytest.raises(FileNotFoundError) as raised, replacing(path := tmp_path / "no" / "a.txt"):
        pass
    assert raised.value.filename == str(path)


def test_a_replaced_file_keeps_its_mode_and_its_links(kept, tmp_path):
    usual = kept.stat().st_mode
    kept.chmod(0o640)
    (link := tmp_path / "link.mp4").symlink_to(kept)
    for path in link, tmp_path / "new.mp4":
        with drafting(path) as draft:
            draft.write_text(draft.suffix)
    assert (link.is_symlink(), kept.read_text()) == (True, ".mp4")
    assert stat.S_IMODE(kept.stat().st_mode) == 0o640
    assert (tmp_path / "new.mp4").stat().st_mode == usual
