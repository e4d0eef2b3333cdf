"""Declares NumPy records as annotated classes, so that plain and compiled code share them."""

from collections import namedtuple
from typing import Annotated, Any, Self, get_type_hints

import numpy as np

from tui_rl.arrays import Array

Index = Annotated[int, np.uint32]  # unsigned, so compiled look-ups skip the test for negatives
Key = Annotated[int, np.uint64]
Small = Annotated[int, np.uint8]
_PLAIN = {int: np.int64, float: np.float64, bool: np.bool_}


def unsigned(index: int) -> int:
    """Tells the compiler that an index is not negative, so that look-ups skip that test."""
    return np.uint64(index)  # type: ignore[return-value]


def _numpy_type(hint: Any) -> Any:
    if hint in _PLAIN:
        return _PLAIN[hint]
    return hint.__metadata__[0]  # the second argument of `Annotated`


class Record:
    """A subclass names the fields of a NumPy record. It is never instantiated itself."""

    dtype: np.dtype[Any]
    _tuple: Any

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        del hints["dtype"], hints["_tuple"]
        fields = [(name, _numpy_type(hint)) for name, hint in hints.items()]
        cls.dtype = np.dtype((np.record, np.dtype(fields, align=True)))
        cls._tuple = namedtuple(cls.__name__, hints)  # type: ignore[misc]

    @classmethod
    def array(cls, *shape: int) -> Array:
        return np.zeros(shape, cls.dtype)

    @classmethod
    def one(cls) -> Self:
        """A single record of zeros, whose fields can be set."""
        return cls.array(1)[0]

    @classmethod
    def plain(cls, element: Any) -> Self:
        """An immutable copy that holds ordinary Python numbers."""
        return cls._tuple._make(element.item())
