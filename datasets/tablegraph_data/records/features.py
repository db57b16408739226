"""The tf.train.Example message, declared here so that TensorFlow is not needed to read it."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

from tablegraph_data.problems import DataError, Problem, unusable

# Feature keeps its number lists as bytes, which is the same on the wire, so that they are decoded only on demand.
_SCHEMA = """
name: "example.proto" syntax: "proto3"
message_type { name: "BytesList" field { name: "value" number: 1 label: LABEL_REPEATED type: TYPE_BYTES } }
message_type { name: "FloatList" field { name: "value" number: 1 label: LABEL_REPEATED type: TYPE_FLOAT } }
message_type { name: "Int64List" field { name: "value" number: 1 label: LABEL_REPEATED type: TYPE_INT64 } }
message_type { name: "Feature" oneof_decl { name: "kind" }
  field { name: "bytes_list" number: 1 type_name: "BytesList" oneof_index: 0 }
  field { name: "float_list" number: 2 type: TYPE_BYTES oneof_index: 0 }
  field { name: "int64_list" number: 3 type: TYPE_BYTES oneof_index: 0 } }
message_type { name: "Features"
  field { name: "feature" number: 1 label: LABEL_REPEATED type_name: "FeatureEntry" }
  nested_type { name: "FeatureEntry" options { map_entry: true }
    field { name: "key" number: 1 type: TYPE_STRING }
    field { name: "value" number: 2 type_name: "Feature" } } }
message_type { name: "Example" field { name: "features" number: 1 type_name: "Features" } }
"""
FOREIGN = "Another program wrote this file. Give tablegraph shards or TIES records, or leave it out."
REWRITE = "The record was written wrongly. Write the file again, or leave it out."

_pool = descriptor_pool.DescriptorPool()  # our own, as TensorFlow may be loaded beside it
_pool.Add(text_format.Parse(_SCHEMA, descriptor_pb2.FileDescriptorProto()))
_Example, _BytesList, _FloatList, _Int64List = (
    message_factory.GetMessageClass(_pool.FindMessageTypeByName(name))
    for name in ("Example", "BytesList", "FloatList", "Int64List")
)
_NUMBER_LISTS = {"float_list": _FloatList, "int64_list": _Int64List}


def serialise(features: Mapping[str, bytes | int | np.ndarray]) -> bytes:
    """Serialised examples that are joined end to end parse as one."""
    message = _Example()
    for name, value in features.items():
        feature = message.features.feature[name]
        if isinstance(value, bytes):
            feature.bytes_list.value.append(value)
        else:
            numbers = np.ravel(value)
            kind = "float_list" if numbers.dtype.kind == "f" else "int64_list"
            setattr(feature, kind, _NUMBER_LISTS[kind](value=numbers.tolist()).SerializeToString())
    return bytes(message.SerializeToString(deterministic=True))


class Features:
    """One record's features, with errors that name the record and the feature."""

    def __init__(self, data: bytes, origin: str) -> None:
        self.origin = origin
        try:
            self._features = _Example.FromString(data).features.feature
        except DecodeError:
            raise unusable(origin, "record", "a tf.train.Example", reprlib.repr(data[:40]), FOREIGN) from None

    def __contains__(self, name: str) -> bool:
        return name in self._features

    def describe(self) -> str:
        """Their names, for a message."""
        return f"the features {', '.join(sorted(self._features)[:12])}" if self._features else "no features"

    def require(self, *names: str) -> None:
        """Raises DataError with each of them that is missing."""
        if missing := [name for name in names if name not in self]:
            found = f"it missing from {self.describe()}"
            raise DataError(*(Problem(self.origin, name, "this feature", found, REWRITE) for name in missing))

    def numbers(self, name: str) -> np.ndarray:
        """A list of floats or of integers."""
        kind = self._kind(name, "float_list", "int64_list")
        encoded = getattr(self._features[name], kind)
        try:
            return _decode_numbers(encoded, kind)
        except DecodeError:
            raise unusable(self.origin, name, f"a valid {kind}", reprlib.repr(encoded[:40]), REWRITE) from None

    def integer(self, name: str) -> int:
        """A list of one integer."""
        self._kind(name, "int64_list")
        return int(self._only(name, self.numbers(name)))

    def content(self, name: str) -> bytes:
        """A list of one string of bytes."""
        self._kind(name, "bytes_list")
        return bytes(self._only(name, self._features[name].bytes_list.value))

    def _kind(self, name: str, *kinds: str) -> str:
        self.require(name)
        if (kind := self._features[name].WhichOneof("kind")) not in kinds:
            raise unusable(self.origin, name, " or ".join(kinds), kind or "no values", REWRITE)
        return str(kind)

    def _only(self, name: str, values: Any) -> Any:
        if len(values) != 1:
            raise unusable(self.origin, name, "one value", f"{len(values):,}", REWRITE)
        return values[0]


def _decode_numbers(encoded: bytes, kind: str) -> np.ndarray:
    """Packed floats, and packed integers below 128, already are an array; a TIES record has 3.5 million of them."""
    runs = _BytesList.FromString(encoded)
    if len(runs.value) == 1 and not UnknownFieldSet(runs):  # values that are not packed count as unknown
        packed = runs.value[0]
        if kind == "float_list" and len(packed) % 4 == 0:
            return np.frombuffer(packed, "<f4")
        if kind == "int64_list" and packed.isascii():
            return np.frombuffer(packed, np.uint8)
    return np.asarray(_NUMBER_LISTS[kind].FromString(encoded).value)
