import io

import numpy as np
import pytest
from PIL import Image

from gamespace import MapError
from gamespace.sources.image.read import open_image
from gamespace.space import read_map
from tests.support.commands import duel, refusal

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda png: png[: len(png) // 2], "is cut off or damaged"),
        (lambda png: png[:20], "is cut off or damaged"),
        (lambda png: png[:41] + bytes(20) + png[61:], "is cut off or damaged"),
        (lambda png: b"", "is not an image that can be read; save it as PNG"),
        (lambda png: b"<svg/>", "is not an image that can be read; save it as PNG"),
        (lambda png: POINTER, "is a Git LFS pointer, not the image; run git lfs pull"),
    ],
)
def test_a_broken_image_is_named_with_the_way_out(maps, spoil, words):
    image = duel(maps) / "floor.png"
    image.write_bytes(spoil(image.read_bytes()))
    start = f'{image.parent / "gamespace.toml"}: source.image = "floor.png" {words}'
    assert refusal("check", image.parent).startswith(start)


def test_a_missing_image_says_where_it_was_sought(maps):
    folder = maps.write((9, 9), source={"image": "gone.png"})
    words = f'source.image = "gone.png" does not exist (looked for {folder / "gone.png"})'
    assert words in refusal("check", folder)


def test_a_name_in_the_wrong_letter_case_gets_the_right_one(maps):
    folder = maps.write((9, 9), source={"image": "Floor.PNG"})
    assert refusal("check", folder).endswith('; did you mean "floor.png"?\n')


@pytest.mark.parametrize("kind", ["png", "jpeg", "tga", "bmp", "webp", "tiff", "gif", "dds"])
def test_a_damaged_image_is_read_or_refused(maps, kind):
    random, file = np.random.default_rng(0), io.BytesIO()
    Image.new("RGB", (16, 16), "white").save(file, kind)
    folder = maps.write((9, 9))
    document, refused = read_map(folder), 0
    for _ in range(60):
        damaged = np.frombuffer(file.getvalue(), np.uint8).copy()
        damaged[random.integers(0, min(len(damaged), 128), 3)] = random.integers(0, 4, 3)
        (folder / "floor.png").write_bytes(damaged.tobytes())
        try:
            assert open_image(document.path, document.file.source).mode == "RGBA"
        except MapError:
            refused += 1
    assert refused


def test_an_image_of_noise_is_refused(maps):
    noise = np.random.default_rng(0).random((1300, 1300)) < 0.5
    assert "remove its noise or dithering" in refusal("check", maps.write(noise))


def test_a_huge_image_is_refused(maps, tmp_path):
    Image.new("1", (9000, 9000)).save(tmp_path / "huge.png")
    assert "pixels; scale it down" in refusal("check", maps.write(tmp_path / "huge.png"))


def test_a_threshold_given_as_a_share_is_not_read_as_black(maps):
    words = "source.threshold = 0.5 must be a shade from 0 to 255"
    assert words in refusal("check", duel(maps, source={"threshold": 0.5}))
