import struct

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import irispad
from irispad.image.iso_records import parse_record

RIGHT, LEFT = 1, 2


def png(pixels):
    return cv2.imencode(".png", pixels)[1].tobytes()


def record_2005(images, code=6, size=(0, 0), properties=0, version=b"010", polar=0):
    body = b"".join(struct.pack(">BHHBHHI", eye, 1, 1, 50, 0, 0, len(data)) + data for eye, data in images)
    fields = 45 + len(body), 0, len(images), 45, properties, 0, code, *size, 8, polar
    return b"IIR\0" + version + struct.pack(">xIHBHHHHHHBB16x", *fields) + body


def record_2011(images, kind=1, blocks=1):
    body = b""
    for eye, data in images:
        body += struct.pack(">I14xB", 52 + 5 * blocks + len(data), blocks) + bytes(5 * blocks)
        body += struct.pack(">HBBBBHHB18xI", 1, eye, kind, 14, 0, 640, 480, 8, len(data)) + data
    return b"IIR\x00020\0" + struct.pack(">IHBB", 16 + len(body), len(images), 0, len(images)) + body


@pytest.fixture(scope="module")
def pixels(living_png):
    return irispad.read_image(living_png).pixels


@pytest.mark.parametrize("record", [record_2005, record_2011])
@pytest.mark.parametrize("name", ["eyes", "eyes.raw", "eyes.PNG"])
def test_each_eye_gets_a_result_and_the_record_passes_only_if_both_do(run, pixels, tmp_path, record, name):
    (tmp_path / name).write_bytes(record([(LEFT, png(pixels)), (RIGHT, png(0 * pixels))]))
    checked = run("check", tmp_path, "--json")
    assert [(row["eye"], row["verdict"]) for row in checked.rows] == [
        ("left", "bona_fide"),
        ("right", "no_response"),
    ]
    assert checked.rows[0]["score"] == irispad.check(pixels).score
    assert checked.status == 1
    assert not irispad.check(tmp_path / name)


def test_records_are_inputs_of_every_command(run, pixels, tmp_path):
    (tmp_path / "eyes.iso").write_bytes(
        record_2011([(LEFT, png(pixels)), (RIGHT, png(pixels[:, ::-1]))], blocks=2)
    )
    assert len(run("measure", tmp_path / "eyes.iso", "--masks", tmp_path / "masks", "--json").rows) == 2
    assert sorted(path.name for path in (tmp_path / "masks").iterdir()) == ["eyes_left.png", "eyes_right.png"]
    assert (
        len(
            run(
                "simulate", tmp_path / "eyes.iso", "--species", "print", "--out", tmp_path / "made", "--json"
            ).rows
        )
        == 2
    )
    (tmp_path / "list.csv").write_text("path,label\neyes.iso,live\n")
    assert run("evaluate", tmp_path / "list.csv", "--one-class", "--json").rows[0]["bona_fide"] == 2


def test_raw_pixels_are_turned_upright(pixels, tmp_path):
    (tmp_path / "a").write_bytes(
        record_2005([(0, pixels[::-1].tobytes())], code=2, size=(640, 480), properties=0b1001)
    )
    assert np.array_equal(irispad.read_image(tmp_path / "a").pixels, pixels)


def test_a_masked_image_gets_geometry_and_no_verdict(pixels, tmp_path):
    (tmp_path / "a").write_bytes(record_2011([(LEFT, png(pixels))], kind=7))
    assert irispad.measure(tmp_path / "a").iris
    assert "masked" in irispad.check(tmp_path / "a").reason


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (record_2005([], version=b"015"), "IREX"),
        (record_2005([], version=b"030"), "unknown version"),
        (record_2005([]), "no image"),
        (record_2005([(LEFT, b"abc")], polar=1), "polar"),
        (record_2005([(LEFT, b"abc")], code=2, size=(640, 480)), "size"),
        (record_2011([(LEFT, b"abc")])[:-1], "cut off"),
        (record_2011([(LEFT, b"abc")]) + b"more", "more data"),
        (record_2011([(LEFT, b"")] * 65), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_record_is_refused_by_name(tmp_path, content, cause):
    (tmp_path / "a.iso").write_bytes(content)
    with pytest.raises(irispad.IrispadError, match=f"a.iso: .*{cause}"):
        irispad.check(tmp_path / "a.iso")


@given(
    st.sampled_from([record_2005, record_2011]),
    st.lists(st.tuples(st.integers(0, 2), st.binary()), min_size=1, max_size=4),
    st.data(),
)
def test_any_payloads_come_back_and_no_prefix_parses(record, images, data):
    content = record(images)
    assert [stored.payload for stored in parse_record(content, "a")] == [payload for _, payload in images]
    with pytest.raises(irispad.IrispadError):
        parse_record(content[: data.draw(st.integers(0, len(content) - 1))], "a")


def test_real_records(shared_data):
    expected = {
        "nist-biomdi/Sample-2Eyes.raw": [("left", 640, 480, False), ("right", 640, 480, False)],
        "mosip-bio-utils/Sample_IRIS.iso": [("left", 640, 480, False)],
        "mosip-bio-utils/info_right_registration.iso": [("right", 380, 284, False)],
        "mosip-bio-utils/info_left_auth.iso": [("left", 391, 293, True)],
    }
    for name, eyes in expected.items():
        images = irispad.read_images(shared_data / "iso19794-6" / name)
        assert [(it.eye, it.width, it.height, it.is_masked) for it in images] == eyes
        assert all(irispad.measure(image).iris for image in images)
