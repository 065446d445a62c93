import cv2
import numpy as np
import pytest
from PIL import Image

from irispad import IrispadError
from irispad.image.reading import image_from_array, read_image


@pytest.fixture(scope="module")
def pixels(capture):
    return capture(1)


@pytest.mark.parametrize("name", ["a.png", "a.bmp", "a.tiff", "a.pgm", "a.jp2", "œil droit.PNG"])
def test_lossless_files_give_their_pixels(pixels, tmp_path, name):
    Image.fromarray(pixels).save(tmp_path / name)
    assert np.array_equal(read_image(tmp_path / name).pixels, pixels)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "LA", "P"])
def test_grey_stored_in_other_modes(pixels, tmp_path, mode):
    Image.fromarray(pixels).convert(mode).save(tmp_path / "a.png")
    image = read_image(tmp_path / "a.png")
    assert np.array_equal(image.pixels, pixels)
    assert not image.is_colour


@pytest.mark.parametrize("bits", [10, 11, 12, 14, 16])
@pytest.mark.parametrize("suffix", [".png", ".tiff", ".pgm"])
@pytest.mark.parametrize("shifted", [True, False])
def test_deep_images_match_the_8_bit_one(pixels, tmp_path, bits, suffix, shifted):
    deep = pixels.astype(np.uint16) << (bits - 8) if shifted else np.rint(pixels / 255 * (2**bits - 1))
    cv2.imwrite(str(tmp_path / f"a{suffix}"), deep.astype(np.uint16))
    assert np.array_equal(read_image(tmp_path / f"a{suffix}").pixels, pixels)


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
def test_12_bits_in_16_bit_rgb(pixels, tmp_path, suffix):
    cv2.imwrite(str(tmp_path / f"a{suffix}"), np.dstack([pixels.astype(np.uint16) << 4] * 3))
    assert np.array_equal(read_image(tmp_path / f"a{suffix}").pixels, pixels)


def test_pgm_with_a_12_bit_maximum(pixels, tmp_path):
    (tmp_path / "a.pgm").write_bytes(b"P5 320 240 4095\n" + (pixels.astype(int) << 4).astype(">u2").tobytes())
    assert np.array_equal(read_image(tmp_path / "a.pgm").pixels, pixels)


@pytest.mark.parametrize(
    "convert",
    [
        lambda p: p / 255,
        lambda p: p.astype(np.float32),
        lambda p: p.astype(np.int64),
        lambda p: p * 16.0,
        lambda p: p[..., None],
        np.asfortranarray,
    ],
)
def test_arrays(pixels, tmp_path, convert):
    np.save(tmp_path / "a.npy", convert(pixels))
    assert np.array_equal(image_from_array(convert(pixels)).pixels, pixels)
    assert np.array_equal(read_image(tmp_path / "a.npy").pixels, pixels)


def test_the_callers_array_is_neither_shared_nor_locked(pixels):
    frame = pixels.copy()
    image = image_from_array(frame)
    frame[:] = 0
    assert image.pixels.any()


def test_exif_rotation_is_applied(pixels, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(pixels)).save(tmp_path / "a.jpg", exif=exif, quality=98)
    assert np.abs(read_image(tmp_path / "a.jpg").pixels.astype(int) - pixels).mean() < 2


def test_a_tint_is_not_colour_but_a_blue_iris_on_pink_skin_is(pixels):
    tinted = (pixels[..., None] * [1.0, 0.7, 0.9]).astype(np.uint8)
    assert not image_from_array(tinted).is_colour
    tinted[70:170, 110:210] = pixels[70:170, 110:210, None] * [0.6, 0.8, 1.0]
    assert image_from_array(tinted).is_colour


def test_real_photographs_are_colour_and_tinted_infrared_is_not(shared_data):
    images = shared_data / "images"
    assert all(read_image(path).is_colour for path in (images / "visible").iterdir())
    tinted = [*(images / "attacks/ucas").iterdir(), *(images / "live/lxysl").iterdir()]
    assert not any(read_image(path).is_colour for path in tinted)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".bmp", ".tiff", ".pgm", ".jp2"])
def test_a_cut_off_file_is_named(pixels, tmp_path, suffix):
    path = tmp_path / f"cut{suffix}"
    Image.fromarray(pixels).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 9 // 10])
    with pytest.raises(IrispadError, match=rf"cut\{suffix}: .*cut off"):
        read_image(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"hello", "is not a PNG"),
        (b"P5 9000 9000 255\n", "limit"),
        (b"P5 90000 90000 255\n", "limit"),
    ],
)
def test_files_that_are_refused(tmp_path, content, cause):
    (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(IrispadError, match=cause):
        read_image(tmp_path / "a.png")


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.full((99, 99), np.nan), "NaN"),
        (np.full((99, 99), -1.0), "values run"),
        (np.zeros((3, 99, 99)), "not a grey"),
        (np.zeros(99), "not a grey"),
        (np.zeros((9, 9)), "too small"),
    ],
)
def test_arrays_that_are_refused(array, cause):
    with pytest.raises(IrispadError, match=cause):
        image_from_array(array)


def test_a_damaged_array_header_is_named(pixels, tmp_path):
    np.save(path := tmp_path / "a.npy", pixels)
    path.write_bytes(path.read_bytes().replace(b" 'shape'", b"b'shape'", 1))
    with pytest.raises(IrispadError, match=r"a\.npy: is not a NumPy array"):
        read_image(path)
