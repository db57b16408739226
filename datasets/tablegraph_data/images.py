"""Image files and arrays of every usual kind, as one grey array that looks as a viewer shows them."""

from __future__ import annotations

import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
import PIL.Image
import PIL.ImageOps
import PIL.ImageSequence

from tablegraph_data.cache import file_stamp
from tablegraph_data.errors import InputError
from tablegraph_data.table import Image

# Some of Pillow's other decoders start programs. HEIF comes from a plug-in.
_SUFFIXES_BY_FORMAT = {
    "PNG": (".png",),
    "JPEG": (".jpg", ".jpeg", ".jpe", ".jfif"),
    "BMP": (".bmp",),
    "GIF": (".gif",),
    "PPM": (".pnm", ".pbm", ".pgm", ".ppm"),
    "TIFF": (".tif", ".tiff"),
    "WEBP": (".webp",),
    "JPEG2000": (".jp2", ".j2k", ".jpf", ".jpx"),
    "AVIF": (".avif",),
    "HEIF": (".heic", ".heif", ".hif"),
}
IMAGE_SUFFIXES = tuple(chain(*_SUFFIXES_BY_FORMAT.values()))  # compare in lower case
PAGE_SUFFIXES = (*IMAGE_SUFFIXES, ".pdf")
MAX_PIXELS = 150_000_000  # A4 at 1,200 dpi has 139 million

ImageFile = str | os.PathLike[str] | bytes

_FORMAT_NAMES = "PNG, JPEG, TIFF, WebP, HEIC, AVIF, JPEG 2000, BMP, GIF or PNM"
_SUBFILE_TYPE, _OLD_SUBFILE_TYPE, _PHOTOMETRIC = 254, 255, 262  # TIFF tags
_REDUCED_OR_MASK, _OLD_REDUCED, _WHITE_IS_ZERO = 0b101, 2, 0  # their values
_CHANNEL_COUNTS = (1, 2, 3, 4)
_PALEST_INK = 160
_LEAST_FAX_RATIO, _MOST_FAX_RATIO = 1.5, 5  # of the dots an inch across to those down


def read_image(source: ImageFile | np.ndarray, page: int = 1, keep_seals: bool = False) -> Image:
    """One page of an image file, or of its bytes, or an array in grey, RGB or RGBA.

    Coloured seals and watermarks over black print are taken out, unless `keep_seals` is set.
    """
    if isinstance(source, np.ndarray):
        return _array_to_grey(source, keep_seals)
    with _opened(source, _page_offset(source, page)) as picture:
        _check_size(_name(source), *picture.size)
        if picture.format == "JPEG":
            with _opened(source) as glance:
                if keep_seals or not _may_have_seals(glance):
                    picture.draft("L", None)  # it then skips its colour planes
        PIL.ImageOps.exif_transpose(picture, in_place=True)
        return _picture_to_grey(_with_square_pixels(picture, _name(source)), keep_seals)


def count_pages(source: ImageFile) -> int:
    """Only a TIFF has more than one."""
    return len(_tiff_offsets(source)) or 1


def has_metadata(source: ImageFile) -> bool:
    """Whether it has Exif or XMP, which may tell where a photo was taken, or hold a preview from before a crop."""
    with _opened(source) as picture:
        return not {"exif", "xmp"}.isdisjoint(picture.info)


def encode_png(image: Image) -> bytes:
    """Compressed lightly, for speed."""
    buffer = io.BytesIO()
    PIL.Image.fromarray(image).save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()


def _name(source: ImageFile) -> str:
    return "the given image" if isinstance(source, bytes) else os.fspath(source)


@contextmanager
def _opened(source: ImageFile, page_offset: int | None = None) -> Iterator[PIL.Image.Image]:
    """Reads the header alone. Whatever the decoder raises, now or later in the block, becomes an InputError."""
    name = _name(source)
    try:
        with (
            io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb") as file,
            warnings.catch_warnings(action="ignore"),  # about odd metadata, or a size that we check ourselves
        ):
            formats = _formats(file)
            content: Any = _TiffFromPage(file, page_offset) if page_offset else file
            with PIL.Image.open(content, formats=formats) as picture:
                yield picture
    except (InputError, MemoryError):
        raise
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"{name} cannot be opened: {error.strerror}. Check the path.") from None
    except PIL.UnidentifiedImageError:
        raise InputError(f"{name} is not a {_FORMAT_NAMES} image. Save it as one of these.") from None
    except PIL.Image.DecompressionBombError:
        raise _too_large(name) from None
    except Exception as error:  # Pillow's decoders raise many kinds for a damaged file
        raise InputError(f"{name} is damaged or incomplete ({error}). Copy or scan it again.") from None


def _formats(file: IO[bytes]) -> list[str]:
    """The formats to try. Only a file that may need the plug-in waits for it to load."""
    may_be_heif = file.read(8).endswith(b"ftyp")
    file.seek(0)
    if may_be_heif:
        import pi_heif

        pi_heif.register_heif_opener()
    return [name for name in _SUFFIXES_BY_FORMAT if may_be_heif or name != "HEIF"]


class _TiffFromPage:
    """A TIFF file whose header names another page as its first. Pillow would walk there through all earlier ones."""

    def __init__(self, file: IO[bytes], offset: int) -> None:
        self._file = file
        start = file.read(8)
        length = 8 if b"+" in start[2:4] else 4  # BigTIFF has longer offsets
        self._header = start[:length] + offset.to_bytes(length, "little" if start[:2] == b"II" else "big")

    def read(self, size: int = -1) -> bytes:
        start, content = self._file.tell(), self._file.read(size)
        changed = self._header[start : start + len(content)]
        return changed + content[len(changed) :]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


def _page_offset(source: ImageFile, page: int) -> int | None:
    """None for the first image in the file, which needs no search."""
    if page == 1:
        with _opened(source) as picture:
            if picture.format != "TIFF" or _is_page(picture):
                return None
    offsets = _tiff_offsets(source)
    if not 1 <= page <= len(offsets):
        raise InputError(f"{_name(source)} has no page {page}; its last page is {count_pages(source)}.")
    return offsets[page - 1]


def _tiff_offsets(source: ImageFile) -> list[int]:
    """Where each page starts. The further frames of other formats are animation, or a photo's preview."""
    with _opened(source) as picture:
        if picture.format != "TIFF":
            return []
    if isinstance(source, bytes):
        return _walk_pages(source, None)
    return _walk_pages(Path(source), file_stamp(Path(source)))


@lru_cache(maxsize=1)  # the pages of a file are read one after another
def _walk_pages(source: bytes | Path, stamp: object) -> list[int]:
    with _opened(source) as picture:
        frames = {cast(Any, frame).tag_v2.offset: _is_page(frame) for frame in PIL.ImageSequence.Iterator(picture)}
    return [offset for offset, is_page in frames.items() if is_page] or list(frames)


def _is_page(frame: Any) -> bool:
    """Whether a TIFF's frame is neither a thumbnail nor a mask."""
    tags = frame.tag_v2
    return not tags.get(_SUBFILE_TYPE, 0) & _REDUCED_OR_MASK and tags.get(_OLD_SUBFILE_TYPE) != _OLD_REDUCED


def _too_large(name: str) -> InputError:
    return InputError(f"{name} is over the limit of {MAX_PIXELS:,} pixels a page. Scale it down; 300 dpi is plenty.")


def _check_size(name: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise _too_large(name)


def _with_square_pixels(picture: PIL.Image.Image, name: str) -> PIL.Image.Image:
    """A standard fax has 204 dots an inch across and 98 down."""
    across, down = (float(value) for value in picture.info.get("dpi", (0, 0)))
    if picture.format != "TIFF" or not 0 < _LEAST_FAX_RATIO * down < across < _MOST_FAX_RATIO * down:
        return picture
    height = round(picture.height * across / down)
    _check_size(name, picture.width, height)
    return picture.convert("L").resize((picture.width, height), PIL.Image.Resampling.BILINEAR)


def _picture_to_grey(picture: PIL.Image.Image, keep_seals: bool) -> Image:
    if picture.mode.startswith(("I", "F")):  # Pillow's own conversion clips these at 255
        grey = _to_eight_bits(np.asarray(picture))
        is_negative = getattr(picture, "tag_v2", {}).get(_PHOTOMETRIC) == _WHITE_IS_ZERO  # Pillow heeds it up to 8 bits
        return 255 - grey if is_negative else grey
    if picture.mode == "LAB":  # Pillow converts it to nothing else
        return np.array(picture.getchannel("L"))
    if picture.has_transparency_data:
        picture = _on_contrasting_ground(picture.convert("RGBA"))
    if not keep_seals and _may_have_seals(picture):
        from tablegraph_data.seals import grey_without_seals

        return grey_without_seals(np.asarray(picture if picture.mode == "RGB" else picture.convert("RGB")))
    return np.array(picture if picture.mode == "L" else picture.convert("L"))


def _may_have_seals(picture: PIL.Image.Image) -> bool:
    if picture.mode in ("1", "L"):
        return False
    from tablegraph_data.seals import glance_size, may_have_seals  # listing files does not wait for OpenCV to load

    size = glance_size(*picture.size)
    picture.draft(None, size)  # a JPEG that is not decoded yet then gives a small copy of itself
    return may_have_seals(np.asarray(picture.resize(size, PIL.Image.Resampling.NEAREST).convert("RGB")))


def _on_contrasting_ground(picture: PIL.Image.Image) -> PIL.Image.Image:
    """White behind the transparent parts, unless the ink is so pale that it was meant for a dark ground."""
    if picture.getchannel("A").getextrema() == (255, 255):
        return picture

    def flattened(shade: str) -> PIL.Image.Image:
        ground = PIL.Image.new("RGB", picture.size, shade)
        ground.paste(picture, mask=picture)
        return ground

    on_white = flattened("white")
    return on_white if np.asarray(on_white.convert("L")).min() < _PALEST_INK else flattened("black")


def _array_to_grey(array: np.ndarray, keep_seals: bool) -> Image:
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
    return pixels if pixels.ndim == 2 else _picture_to_grey(PIL.Image.fromarray(pixels), keep_seals)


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
