import io
import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from singleout.vision.reading import read_image

RED, BLUE = (220, 30, 30), (30, 80, 220)
PIXELS = np.full((32, 48, 3), 255, np.uint8)
PIXELS[:16, :16], PIXELS[16:, 32:] = RED, BLUE


def saved(image, file_format="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, file_format, **options)
    return buffer.getvalue()


def shows_the_scene(picture, within=0):
    spots = picture.rgb[[8, 24, 8], [8, 40, 40]].astype(int)
    return (
        picture.rgb.shape == PIXELS.shape and abs(spots - [RED, BLUE, (255,) * 3]).max() <= within
    )


def test_a_clean_array_is_not_copied():
    picture = read_image(PIXELS)
    assert picture.rgb is PIXELS
    assert picture.alpha is None


def test_paths_bytes_and_pil_images_give_the_same_pixels(tmp_path):
    image, path = Image.fromarray(PIXELS), tmp_path / "écran 画像.jpg"
    path.write_bytes(saved(image))
    for source in (path, str(path), saved(image), image, image.convert("RGBA"), image.quantize()):
        picture = read_image(source)
        assert np.array_equal(picture.rgb, PIXELS)
        assert picture.alpha is None


@pytest.mark.parametrize(
    "array",
    [PIXELS / 255, PIXELS.astype(np.float32), PIXELS.astype(int), PIXELS.astype(np.uint16) * 257],
)
def test_arrays_of_any_usual_range_are_scaled(array):
    assert np.array_equal(read_image(array).rgb, PIXELS)


def test_grey_and_boolean_arrays_get_three_channels():
    assert read_image(np.array([[True, False]])).rgb.tolist() == [[[255] * 3, [0] * 3]]
    assert read_image(np.full((1, 1, 1), 7, np.uint8)).rgb.tolist() == [[[7, 7, 7]]]


def test_bgr_is_turned_round_but_alpha_stays_last():
    bgra = np.dstack([PIXELS[..., ::-1], np.full(PIXELS.shape[:2], 255, np.uint8)])
    assert np.array_equal(read_image(bgra, channels="bgr").rgb, PIXELS)


def test_sixteen_bit_grey_is_scaled_not_clipped():
    deep = Image.fromarray(np.array([[0, 128 * 257, 65535]], np.uint16))
    assert read_image(saved(deep)).rgb[0, :, 0].tolist() == [0, 128, 255]


@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(2, "FLIP_LEFT_RIGHT"), (3, "ROTATE_180"), (6, "ROTATE_90"), (8, "ROTATE_270")],
)
def test_a_turned_camera_is_righted(orientation, stored):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    image = Image.fromarray(PIXELS).transpose(Image.Transpose[stored])
    assert shows_the_scene(read_image(saved(image, "JPEG", exif=exif, quality=95)), within=4)


def test_cmyk_becomes_rgb():
    cmyk = Image.fromarray(PIXELS).convert("CMYK")
    assert shows_the_scene(read_image(saved(cmyk, "JPEG", quality=95)), within=4)


def test_a_colour_profile_is_applied():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    stored = Image.fromarray(PIXELS[..., ::-1])
    assert shows_the_scene(read_image(saved(stored, icc_profile=swapped)), within=1)


def test_a_broken_profile_is_ignored_as_browsers_do():
    assert shows_the_scene(read_image(saved(Image.fromarray(PIXELS), icc_profile=b"nonsense")))


def test_what_hides_under_transparent_pixels_is_not_shown():
    alpha = np.where((PIXELS == 255).all(axis=2), 0, 255).astype(np.uint8)
    rgba = np.dstack([PIXELS * (alpha[..., None] > 0), alpha])
    for source in (rgba, saved(Image.fromarray(rgba))):
        picture = read_image(source)
        assert np.array_equal(picture.rgb, PIXELS)
        assert np.array_equal(picture.alpha, alpha)


def test_heic_is_read():
    pytest.importorskip("pi_heif")
    assert shows_the_scene(read_image("fixtures/flat/corners.heic"), within=8)


def huge_png():
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = b"IHDR" + struct.pack(">IIBBBBB", 30000, 30000, 1, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT") + chunk(b"IEND")


NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8))
REFUSED = {
    "empty": (b"", "empty"),
    "text": (b"This is not an image.", "not an image"),
    "html": (b"<!DOCTYPE html><title>404</title>", "web page"),
    "pdf": (saved(NOISE, "PDF"), "PDF"),
    "svg": (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "SVG"),
    "cut png": (saved(NOISE)[:4000], "cut short"),
    "cut jpeg": (saved(NOISE, "JPEG")[:1500], "cut short"),
    "huge": (huge_png(), "too large"),
    "channels first": (np.zeros((3, 20, 20)), "channels last"),
    "no pixels": (np.zeros((0, 5, 3), np.uint8), "5 x 0"),
    "nan": (np.full((2, 2), np.nan), "nan"),
    "negative": (np.full((2, 2), -1.0), "must lie from 0"),
    "strings": (np.array([["a"]]), "numbers"),
    "none": (None, "NoneType"),
}


@pytest.mark.parametrize(("source", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_names_its_cause(source, cause):
    with pytest.raises((ValueError, OSError), match=cause):
        read_image(source)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.png"):
        read_image(tmp_path / "absent.png")
