"""The TFRecord container: each record is a length, its checksum, the data and the data's checksum."""

from __future__ import annotations

import gzip
import io
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

import google_crc32c

from tablegraph_data.problems import unusable

MAX_RECORD_BYTES = 256 * 2**20
RESTORE = "Copy or write the file again, or leave it out."

_HEADER = struct.Struct("<8s4s")
_CHECKSUM_BYTES = 4
_GZIP_MAGIC = b"\x1f\x8b\x08"
_CUT = "The file is cut short: it was written or copied incompletely. " + RESTORE

Stream = io.BufferedIOBase


def record_origin(path: Path, number: int) -> str:
    """How messages name a record."""
    return f"{path}, record {number}"


def _checksum(data: bytes) -> bytes:
    crc = google_crc32c.value(data)
    return struct.pack("<I", (((crc >> 15) | (crc << 17)) + 0xA282EAD8) & 0xFFFFFFFF)


def frame(data: bytes) -> bytes:
    """The record as it is stored."""
    length = struct.pack("<Q", len(data))
    return b"".join((length, _checksum(length), data, _checksum(data)))


def _is_header(start: bytes) -> bool:
    return start[8 : _HEADER.size] == _checksum(start[:8])


def is_gzipped(path: Path) -> bool:
    """By its content, whatever its name."""
    with path.open("rb") as file:
        start = file.read(_HEADER.size)
    return start.startswith(_GZIP_MAGIC) and not _is_header(start)  # a length can begin like gzip


def starts_like_records(path: Path) -> bool:
    """Whether a file, plain or gzipped, opens with a length and its right checksum."""
    try:
        with gzip.open(path) if is_gzipped(path) else path.open("rb") as file:
            return _is_header(file.read(_HEADER.size))
    except (OSError, EOFError, zlib.error):
        return False


def _read(file: Stream, count: int, origin: str) -> bytes:
    try:
        return file.read(count)
    except EOFError:
        raise unusable(origin, "record", "the rest of the gzip stream", "the end of the file", _CUT) from None
    except (OSError, zlib.error) as error:
        raise unusable(origin, "record", "readable data", repr(str(error)), "The file is corrupt. " + RESTORE) from None


def _read_length(file: Stream, origin: str) -> int | None:
    """None at the end of the file."""
    header = _read(file, _HEADER.size, origin)
    if not header:
        return None
    if len(header) < _HEADER.size:
        raise unusable(origin, "record", f"a header of {_HEADER.size} bytes", str(len(header)), _CUT)
    if not _is_header(header):
        remedy = "The file is corrupt from here on, or is not a plain or gzipped TFRecord file. " + RESTORE
        raise unusable(origin, "record", "a length with its checksum", f"the bytes {header.hex(' ')}", remedy)
    length = int.from_bytes(header[:8], "little")
    if length > MAX_RECORD_BYTES:
        remedy = "Write the table with a smaller image or vertex limit."
        raise unusable(origin, "record", f"at most {MAX_RECORD_BYTES:,} bytes", f"{length:,}", remedy)
    return length


def _require_whole(length: int, available: int, origin: str) -> None:
    if available < length + _CHECKSUM_BYTES:
        raise unusable(origin, "record", f"{length + _CHECKSUM_BYTES:,} bytes", f"{available:,}", _CUT)


def read_frame(file: Stream, origin: str) -> tuple[bytes, bytes] | None:
    """The next record's data and stored checksum. After a DataError the rest of the file cannot be found."""
    length = _read_length(file, origin)
    if length is None:
        return None
    data, checksum = _read(file, length, origin), _read(file, _CHECKSUM_BYTES, origin)
    _require_whole(length, len(data) + len(checksum), origin)
    return data, checksum


def verified(data: bytes, checksum: bytes, origin: str) -> bytes:
    """The data, if it has that checksum. After a DataError the next record can still be read."""
    if (actual := _checksum(data)) != checksum:
        raise unusable(origin, "checksum", checksum.hex(), actual.hex(), "The record is corrupt. " + RESTORE)
    return data


def record_offsets(path: Path) -> Iterator[int]:
    """Reads only the headers of a plain file. Raises DataError where it breaks off."""
    size, offset, number = path.stat().st_size, 0, 0
    with path.open("rb") as file:
        while (length := _read_length(file, origin := record_origin(path, number))) is not None:
            _require_whole(length, size - offset - _HEADER.size, origin)
            yield offset
            offset, number = file.seek(length + _CHECKSUM_BYTES, io.SEEK_CUR), number + 1


def read_record(path: Path, offset: int, origin: str) -> bytes:
    """The verified data at one of the `record_offsets`."""
    with path.open("rb") as file:
        file.seek(offset)
        found = read_frame(file, origin)
    if found is None:
        raise unusable(origin, "record", "a record", "the end of the file", _CUT)
    return verified(*found, origin)
