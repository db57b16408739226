import io
import struct
import zlib
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.TiffImagePlugin
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablegraph_data.errors import InputError
from tablegraph_data.images import IMAGE_SUFFIXES, count_pages, encode_png, read_image

GREY = np.full((32, 48), 255, np.uint8)
GREY[:8, :16] = 0
GREY[16:24, 24:40] = 120
PICTURE = PIL.Image.fromarray(GREY)


def saved(picture, format, **options):
    buffer = io.BytesIO()
    picture.save(buffer, format, **options)
    return buffer.getvalue()


def assert_looks_like(image, expected):
    assert image.dtype == np.uint8 and image.shape == expected.shape
    assert np.abs(image.astype(int) - expected).mean() < 2


@pytest.mark.parametrize(
    "kind", ["PNG L", "PNG P", "PNG RGBA", "JPEG RGB", "JPEG CMYK", "WEBP RGB", "BMP RGB", "GIF L", "TIFF CMYK"]
)
def test_every_format_and_mode_gives_the_same_grey(kind):
    format, mode = kind.split()
    assert_looks_like(read_image(saved(PICTURE.convert(mode), format)), GREY)


@pytest.mark.parametrize("format", ["AVIF", "JPEG2000", "PPM"])
def test_rarer_formats_are_read_and_looked_for_in_folders(format):
    assert_looks_like(read_image(saved(PICTURE, format)), GREY)
    assert format in {PIL.Image.registered_extensions().get(suffix) for suffix in IMAGE_SUFFIXES}


def test_a_heic_photo():
    assert_looks_like(read_image(Path(__file__).with_name("grey.heic")), GREY)


@pytest.mark.parametrize("thumbnail_first", [False, True])
def test_a_thumbnail_in_a_tiff_is_no_page(thumbnail_first):
    frames = [(PICTURE, 0), (PICTURE.reduce(4), 1)]
    buffer = io.BytesIO()
    with PIL.TiffImagePlugin.AppendingTiffWriter(buffer) as file:
        for frame, subfile_type in frames[::-1] if thumbnail_first else frames:
            frame.save(file, "TIFF", tiffinfo={254: subfile_type})
            file.newFrame()
    assert count_pages(buffer.getvalue()) == 1
    assert_looks_like(read_image(buffer.getvalue()), GREY)


def test_a_deep_tiff_in_which_zero_is_white():
    black_is_zero, white_is_zero = (struct.pack("<HHIH", 262, 3, 1, value) for value in (1, 0))
    negative = saved(PIL.Image.fromarray((255 - GREY).astype(np.uint16) * 257), "TIFF")
    assert_looks_like(read_image(negative.replace(black_is_zero, white_is_zero)), GREY)


@pytest.mark.parametrize("format", ["PNG", "TIFF"])
@pytest.mark.parametrize("white", [4095, 65535])
def test_deep_images_are_scaled_not_clipped(format, white):
    deep = PIL.Image.fromarray((GREY / 255 * white).astype(np.uint16))
    assert_looks_like(read_image(saved(deep, format)), GREY)


@pytest.mark.parametrize(("ink", "expected"), [(0, GREY), (255, 255 - GREY)])
def test_ink_on_a_transparent_ground_stays_visible(ink, expected):
    pixels = np.dstack([np.full_like(GREY, ink)] * 3 + [255 - GREY])
    assert_looks_like(read_image(saved(PIL.Image.fromarray(pixels), "PNG")), expected)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize(("orientation", "turns"), [(3, 2), (6, 1), (8, 3)])
def test_exif_rotation_is_applied_once(format, orientation, turns, tmp_path):
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    PIL.Image.fromarray(np.rot90(GREY, turns)).save(tmp_path / "photo", format, exif=exif)
    assert_looks_like(read_image(tmp_path / "photo"), GREY)


def test_pages_of_a_tiff():
    content = saved(PICTURE, "TIFF", save_all=True, append_images=[PIL.Image.fromarray(GREY.T)])
    assert count_pages(content) == 2
    assert_looks_like(read_image(content, 2), GREY.T)
    for page in (0, 3):
        with pytest.raises(InputError, match=f"no page {page}; its last page is 2"):
            read_image(content, page)


@pytest.mark.parametrize("options", [{}, {"compression": "tiff_lzw"}, {"big_tiff": True}])
def test_a_late_page_is_reached_without_walking_through_the_others(options, tmp_path, monkeypatch):
    def write(shades):
        first, *rest = (PIL.Image.new("L", (8, 4), shade) for shade in shades)
        first.save(tmp_path / "long.tif", save_all=True, append_images=rest, **options)

    write(range(100, 130))
    assert count_pages(tmp_path / "long.tif") == 30
    loads, directory = [], PIL.TiffImagePlugin.ImageFileDirectory_v2
    load = directory.load
    monkeypatch.setattr(directory, "load", lambda *given: loads.append(1) or load(*given))
    assert [read_image(tmp_path / "long.tif", page)[0, 0] for page in (29, 30)] == [128, 129]
    assert len(loads) < 20
    write([5, 6])
    assert (count_pages(tmp_path / "long.tif"), read_image(tmp_path / "long.tif", 2)[0, 0]) == (2, 6)


def test_a_tiff_in_lab_colour():
    neutral = PIL.Image.new("L", GREY.shape[::-1], 128)
    picture = PIL.Image.merge("LAB", [PIL.Image.fromarray(GREY), neutral, neutral])
    assert_looks_like(read_image(saved(picture, "TIFF")), GREY)


def test_a_fax_gets_square_pixels():
    fax = saved(PIL.Image.fromarray(GREY > 127), "TIFF", compression="group4", dpi=(200, 100))
    assert np.array_equal(read_image(fax) > 127, (GREY > 127).repeat(2, axis=0))


def test_the_name_does_not_matter(tmp_path):
    path = tmp_path / "表 [1] ü.JPG"
    path.write_bytes(encode_png(GREY))
    assert np.array_equal(read_image(str(path)), GREY)


@pytest.mark.parametrize(
    "array",
    [
        GREY[..., None],
        np.dstack([GREY] * 3),
        np.dstack([GREY] * 3 + [np.full_like(GREY, 255)]),
        np.stack([GREY] * 3),
        np.asfortranarray(GREY),
        GREY / 255,
        GREY / 127.5 - 1,
        GREY.astype(np.float16),
        GREY.astype(np.int64),
        GREY.astype(np.uint16) * 257,
    ],
)
def test_arrays_of_the_usual_shapes_and_types(array):
    assert_looks_like(read_image(array), GREY)


@pytest.mark.parametrize("dtype", [bool, np.uint8])
def test_a_bitonal_array_reaches_white(dtype):
    assert np.array_equal(read_image((GREY > 127).astype(dtype)), (GREY > 127) * 255)


@pytest.mark.parametrize("array", [np.zeros(5), np.zeros((0, 4)), np.zeros((8, 8, 8)), np.full((4, 4), np.nan)])
def test_other_arrays_are_refused(array):
    with pytest.raises(InputError):
        read_image(array)


@pytest.mark.parametrize("side", [12_500, 100_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    content = bytearray(encode_png(GREY))
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    with pytest.raises(InputError, match="over the limit"):
        read_image(bytes(content))


def test_messages_name_the_cause(tmp_path):
    with pytest.raises(InputError, match="absent.png cannot be opened"):
        read_image(tmp_path / "absent.png")
    with pytest.raises(InputError, match="not a PNG"):
        read_image(b"a,b\n")
    with pytest.raises(InputError, match="damaged or incomplete"):
        read_image(encode_png(GREY)[:-40])


@settings(max_examples=100)
@given(st.sampled_from(["PNG", "JPEG", "WEBP", "GIF"]), st.integers(0, 10**6), st.integers(0, 255))
def test_a_damaged_file_is_read_or_refused(format, position, value):
    content = bytearray(saved(PICTURE, format))
    content[position % len(content)] = value
    try:
        assert read_image(bytes(content)).ndim == 2
    except InputError as error:
        assert "the given image" in str(error)
