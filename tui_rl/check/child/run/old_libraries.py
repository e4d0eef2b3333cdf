"""Lets code run that was right for the libraries of its day, and notes what has changed since."""

from __future__ import annotations

import importlib.util
import re
import sys
from functools import partial, wraps
from numbers import Integral
from typing import Any, Callable, TypeVar

from .process_setup import after_import

# What NumPy has removed, and what to write today.
_BUILTIN_ALIASES = {"float": float, "int": int, "bool": bool, "object": object, "str": str}
_RENAMED = {"bool8": "bool_", "float_": "float64", "product": "prod", "NaN": "nan", "NAN": "nan"}
_RENAMED.update(Inf="inf", Infinity="inf", infty="inf")
_NEW_INTERFACE = re.compile(
    r"(,[^,=\n]+){4}=[^=\n]*\.step\("  # five names
    r"|\.reset\([^()\n]*\)\[0\]"
    r"|,[^,=\n]+=\s*[\w.]+\.reset\([^()\n]*\)\s*$",  # two names
    re.MULTILINE,
)

_notes: list[str] = []
Number = TypeVar("Number", int, float)


def install(words: set[str], texts: list[str], notes: list[str]) -> None:
    """`texts` are their source files. A sentence is added to `notes` when a stand-in is used."""
    global _notes
    _notes = notes
    texts = [re.sub("#.*", "", text) for text in texts]
    after_import("numpy", partial(_restore_numpy, "\n".join(texts)))
    after_import("pandas", _restore_pandas)
    after_import("gymnasium", _accept_retired_ids)
    after_import("gym", _accept_retired_ids)
    if "rand" in words:
        after_import("scipy", _restore_scipy)
    if "gym" in words and importlib.util.find_spec("gymnasium"):
        # A file that is written for Gymnasium says nothing of the `gym` that another expects.
        texts = [text for text in texts if _imports(text, "gym") or not _imports(text, "gymnasium")]
        is_old = not any(map(_NEW_INTERFACE.search, texts))
        sys.meta_path.append(_GymFinder(is_old, "gymnasium" in words))  # a real gym comes first


def note(sentence: str) -> None:
    if sentence not in _notes:
        _notes.append(sentence)


def to_int(*args: Any) -> int:
    return _converted(int, args)


def to_float(*args: Any) -> float:
    return _converted(float, args)


def _converted(convert: Callable[..., Number], args: tuple[Any, ...]) -> Number:
    try:
        return convert(*args)
    except TypeError:
        if not _is_one_element(args):
            raise
    return convert(args[0].item())


def _is_one_element(args: tuple[Any, ...]) -> bool:
    if len(args) != 1 or getattr(args[0], "size", 0) != 1 or not hasattr(args[0], "item"):
        return False
    note("int() and float() no longer take an array of one element, so write array.item() today.")
    return True


def _imports(text: str, package: str) -> bool:
    return bool(re.search(rf"\b(import|from) +{package}\b", text))


def _restore_numpy(text: str, numpy: Any) -> None:
    plain_getattr, plain_where = vars(numpy).get("__getattr__"), numpy.where
    # Only the names that they use come back, because libraries test for these names too.
    imported = " ".join(re.findall(r"from numpy import (.*)", text))
    used = {*re.findall(r"\b(?:np|numpy)\.(\w+)", text), *re.findall(r"\w+", imported)}
    if _imports(text, "gym"):
        used.update(("bool8", "float_"))  # the real gym uses them itself

    def get_removed(name: str) -> Any:
        if name in used and name in _BUILTIN_ALIASES:
            note(f"NumPy has removed np.{name}, so write {name} today.")
            return _BUILTIN_ALIASES[name]
        if name in used and name in _RENAMED:
            note(f"NumPy has removed np.{name}, so write np.{_RENAMED[name]} today.")
            return getattr(numpy, _RENAMED[name])
        return plain_getattr(name)

    @wraps(plain_where)
    def where(*args: Any) -> Any:
        try:
            return plain_where(*args)
        except ValueError:
            if len(args) != 1 or numpy.ndim(args[0]):
                raise
        note("np.where no longer takes a scalar, so write np.where(np.atleast_1d(...)) today.")
        return plain_where(numpy.atleast_1d(args[0]))

    if plain_getattr:  # a NumPy without one has removed nothing yet
        numpy.__getattr__ = get_removed
    if "where" in used:
        numpy.where = where


def _restore_scipy(scipy: Any) -> None:
    plain_getattr = vars(scipy).get("__getattr__")

    def get_removed(name: str) -> Any:
        if name == "rand":
            note("SciPy has removed scipy.rand, so write np.random.rand today.")
            return importlib.import_module("numpy.random").rand
        if plain_getattr:
            return plain_getattr(name)
        raise AttributeError(f"module 'scipy' has no attribute {name!r}")

    scipy.__getattr__ = get_removed


def _restore_pandas(pandas: Any) -> None:
    def append(frame: Any, other: Any, ignore_index: bool = False, **_: Any) -> Any:
        note("pandas has removed DataFrame.append, so write pd.concat today.")
        if isinstance(other, (dict, pandas.Series)):
            other = pandas.DataFrame([other])
        elif isinstance(other, list):
            are_frames = other and isinstance(other[0], pandas.DataFrame)
            other = pandas.concat(other) if are_frames else pandas.DataFrame(other)
        return pandas.concat([frame, other], ignore_index=ignore_index)

    class IxIndexer(pandas.core.indexing._LocIndexer):  # type: ignore[misc]
        """As `loc`, but a whole number is a position on an axis whose labels are not numbers."""

        def __getitem__(self, key: Any) -> Any:
            return self.obj.loc[_as_labels(self.obj, key)]

        def __setitem__(self, key: Any, value: Any) -> None:
            self.obj.loc[_as_labels(self.obj, key)] = value

    def ix(frame: Any) -> Any:
        note("pandas has removed .ix, so write .loc for labels or .iloc for positions today.")
        return IxIndexer("loc", frame)

    if not hasattr(pandas.DataFrame, "append"):
        pandas.DataFrame.append = append
    if not hasattr(pandas.DataFrame, "ix"):
        pandas.DataFrame.ix = pandas.Series.ix = property(ix)


def _as_labels(frame: Any, key: Any) -> Any:
    labels = []
    for number, part in enumerate(key if isinstance(key, tuple) else (key,)):
        axis = frame.axes[number]
        is_position = isinstance(part, Integral) and axis.inferred_type == "string"
        labels.append(axis[part] if is_position else part)
    return tuple(labels) if isinstance(key, tuple) else labels[0]


def current_id(gym: Any, id: Any) -> Any:
    """Returns the id that has replaced a retired one. Any other id stays as it is."""
    known = getattr(gym.envs.registry, "env_specs", gym.envs.registry)
    parts = re.fullmatch(r"(.+-v)(\d+)", id) if isinstance(id, str) and id not in known else None
    if not parts:
        return id
    versions = [int(name[len(parts[1]) :]) for name in known if name.startswith(parts[1])]
    if max(versions, default=0) <= int(parts[2]):
        return id
    note(f"The id {id} is retired, so write {parts[1]}{max(versions)} today.")
    return f"{parts[1]}{max(versions)}"


def _accept_retired_ids(gym: Any) -> None:
    plain_make = gym.make

    @wraps(plain_make)
    def make(id: Any, *args: Any, **named: Any) -> Any:
        return plain_make(current_id(gym, id), *args, **named)

    gym.make = gym.envs.make = gym.envs.registration.make = make


class _GymFinder:
    """Finds `gym` and its modules in Gymnasium, which it imports only when they are asked for."""

    def __init__(self, is_old: bool, uses_gymnasium: bool) -> None:
        self._is_old, self._uses_gymnasium = is_old, uses_gymnasium

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name.split(".")[0] != "gym" or getattr(sys.modules.get("gym"), "__file__", None):
            return None
        from .old_gym import GymLoader

        return GymLoader(self._is_old, self._uses_gymnasium).spec_of(name)
