"""Image files and arrays of every usual kind, as one grey array that looks as a viewer shows them."""

from __future__ import annotations

import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageOps

from tablegraph_data.errors import InputError
from tablegraph_data.table import Image

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".webp", ".bmp", ".gif", ".tif", ".tiff")  # compare in lower case
MAX_PIXELS = 150_000_000  # A4 at 1,200 dpi has 139 million

ImageFile = str | os.PathLike[str] | bytes

_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "TIFF")  # some of Pillow's other decoders start programs
_CHANNEL_COUNTS = (1, 2, 3, 4)
_PALEST_INK = 160


def read_image(source: ImageFile | np.ndarray, page: int = 1) -> Image:
    """One page of an image file, or of its bytes, or an array in grey, RGB or RGBA."""
    if isinstance(source, np.ndarray):
        return _array_to_grey(source)
    with _opened(source) as picture:
        if page != 1:
            _turn_to(picture, page, source)
        _check_size(_name(source), *picture.size)
        picture.draft("L", None)  # a JPEG then skips its colour planes
        PIL.ImageOps.exif_transpose(picture, in_place=True)
        return _picture_to_grey(_with_square_pixels(picture, _name(source)))


def count_pages(source: ImageFile) -> int:
    with _opened(source) as picture:
        return _page_count(picture)


def encode_png(image: Image) -> bytes:
    buffer = io.BytesIO()
    PIL.Image.fromarray(image).save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()


def _name(source: ImageFile) -> str:
    return "the given image" if isinstance(source, bytes) else os.fspath(source)


@contextmanager
def _opened(source: ImageFile) -> Iterator[PIL.Image.Image]:
    """Reads the header alone. Whatever the decoder raises, now or later in the block, becomes an InputError."""
    name = _name(source)
    try:
        with (
            io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb") as file,
            warnings.catch_warnings(action="ignore"),  # about odd metadata, or a size that we check ourselves
            PIL.Image.open(file, formats=_FORMATS) as picture,
        ):
            yield picture
    except (InputError, MemoryError):
        raise
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"{name} cannot be opened: {error.strerror}. Check the path.") from None
    except PIL.UnidentifiedImageError:
        raise InputError(f"{name} is not a PNG, JPEG, WebP, BMP, GIF or TIFF image. Save it as one of these.") from None
    except PIL.Image.DecompressionBombError:
        raise _too_large(name) from None
    except Exception as error:  # Pillow's decoders raise many kinds for a damaged file
        raise InputError(f"{name} is damaged or incomplete ({error}). Copy or scan it again.") from None


def _page_count(picture: PIL.Image.Image) -> int:
    # The further frames of other formats are animation, or a photo's preview and depth map.
    return getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1


def _turn_to(picture: PIL.Image.Image, page: int, source: ImageFile) -> None:
    with suppress(EOFError):  # cheaper than counting the pages first, which reads every page's header
        if picture.format == "TIFF" and page > 1:
            picture.seek(page - 1)
            return
    raise InputError(f"{_name(source)} has no page {page}; its last page is {count_pages(source)}.")


def _too_large(name: str) -> InputError:
    return InputError(f"{name} is over the limit of {MAX_PIXELS:,} pixels a page. Scale it down; 300 dpi is plenty.")


def _check_size(name: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise _too_large(name)


def _with_square_pixels(picture: PIL.Image.Image, name: str) -> PIL.Image.Image:
    """A standard fax has 204 dots an inch across and 98 down."""
    across, down = (float(value) for value in picture.info.get("dpi", (0, 0)))
    if picture.format != "TIFF" or not 0 < 1.5 * down < across < 5 * down:
        return picture
    height = round(picture.height * across / down)
    _check_size(name, picture.width, height)
    return picture.convert("L").resize((picture.width, height), PIL.Image.Resampling.BILINEAR)


def _picture_to_grey(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith(("I", "F")):  # Pillow's own conversion clips these at 255
        return _to_eight_bits(np.asarray(picture))
    if picture.has_transparency_data:
        return _on_contrasting_ground(picture.convert("RGBA"))
    return np.array(picture if picture.mode == "L" else picture.convert("L"))


def _on_contrasting_ground(picture: PIL.Image.Image) -> Image:
    """White behind the transparent parts, unless the ink is so pale that it was meant for a dark ground."""
    grey, opacity = picture.convert("L"), picture.getchannel("A")

    def flattened(shade: int) -> Image:
        ground = PIL.Image.new("L", picture.size, shade)
        ground.paste(grey, mask=opacity)
        return np.array(ground)

    on_white = flattened(255)
    return on_white if on_white.min() < _PALEST_INK else flattened(0)


def _array_to_grey(array: np.ndarray) -> Image:
    if array.ndim == 3 and array.shape[2] not in _CHANNEL_COUNTS and array.shape[0] in _CHANNEL_COUNTS:
        array = array.transpose(1, 2, 0)
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    is_image = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in _CHANNEL_COUNTS)
    if not is_image or array.size == 0 or array.dtype.kind not in "buif":
        raise InputError(
            f"an array of shape {array.shape} and type {array.dtype} is not an image. "
            "Give numbers as [height, width] or [height, width, 3 or 4]."
        )
    _check_size("the given array", array.shape[1], array.shape[0])
    pixels = np.ascontiguousarray(_to_eight_bits(array))
    return pixels if pixels.ndim == 2 else _picture_to_grey(PIL.Image.fromarray(pixels))


def _to_eight_bits(values: np.ndarray) -> Image:
    """White is 1, 255, 4,095, 65,535 or the like: whichever the values reach."""
    brightest, darkest = float(values.max()), min(float(values.min()), 0.0)
    if not np.isfinite(brightest - darkest):
        raise InputError("the image holds NaN or infinite values. Replace them, for instance with numpy.nan_to_num.")
    white = 1 if brightest < 2 else max(255, 2 ** int(brightest).bit_length() - 1)
    if values.dtype == np.uint8 and white == 255:
        return values
    scaled = values.astype(np.float32)
    scaled -= darkest
    scaled *= 255 / (white - darkest)
    return scaled.round(out=scaled).clip(0, 255, out=scaled).astype(np.uint8)
