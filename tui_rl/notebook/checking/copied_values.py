"""Writes one of the kernel's values as a line of Python, so that it need not be worked out."""

import pickle
from base64 import b64encode
from io import BytesIO
from typing import Any

_MOST_BYTES = 5_000_000


class _Bounded(BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() + memoryview(data).nbytes > _MOST_BYTES:
            raise pickle.PicklingError("it is too large")
        return super().write(data)


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if getattr(value, "__module__", None) == "__main__":
            raise pickle.PicklingError("it refers to a definition that only the kernel has")
        return NotImplemented


def assignment(name: str, value: object) -> str | None:
    """Returns a line that gives `name` that value, or None if it cannot be copied."""
    file = _Bounded()
    try:
        _Pickler(file, protocol=5).dump(value)
    except Exception:  # an object's own code for pickling can raise anything
        return None
    data = f"__import__('base64').b64decode({b64encode(file.getvalue())!r})"
    return f"{name} = __import__('pickle').loads({data})"
