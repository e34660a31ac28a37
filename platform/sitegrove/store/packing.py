"""A value as bytes, exactly, led by its type hints.

A pack is a NumPy `.npy` record of the number of arrays, a record of each array, and then a
MessagePack document in which their numbers stand for them. Fields go by name, so a field that
is added with a default needs no new format.
"""

from __future__ import annotations

from tokenize import TokenError
from typing import IO, Any, TypeVar

import msgspec
import numpy as np
from numpy.lib.format import read_array, write_array
from numpy.typing import NDArray

_T = TypeVar("_T")

# What reading a cut or altered pack raises.
DAMAGE = (ValueError, EOFError, IndexError, TypeError, SyntaxError, TokenError, msgspec.DecodeError)


def pack(value: object, stream: IO[bytes]) -> None:
    arrays: list[NDArray[Any]] = []

    def encode(item: object) -> object:
        if isinstance(item, np.generic):
            return item.item()
        if not isinstance(item, np.ndarray):
            raise NotImplementedError(f"Cannot pack a {type(item).__name__}")
        arrays.append(item)
        return len(arrays) - 1

    document = msgspec.msgpack.encode(value, enc_hook=encode)
    for array in (np.array(len(arrays), dtype="<i8"), *arrays):
        write_array(stream, array, allow_pickle=False)
    stream.write(document)


def unpack(kind: type[_T], stream: IO[bytes]) -> _T:
    count = int(read_array(stream, allow_pickle=False))
    arrays = [read_array(stream, allow_pickle=False) for _ in range(count)]
    return msgspec.msgpack.decode(stream.read(), type=kind, dec_hook=lambda _, n: arrays[n])
