"""From Python's values to what the library takes."""

import io
import numbers
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Error, Recipe

Value = float | bool | str
Source = str | os.PathLike[str] | NDArray[Any]


def text(value: object) -> str:
    """A value as the command line spells it."""
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, (tuple, list)):
        return "[" + ",".join(map(text, value)) + "]"
    return str(float(value) if isinstance(value, np.floating) else value)


def whole(value: object, name: str, least: int = 0) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, numbers.Integral) or value < least:
        raise Error(f"`{name}` is a whole number from {least} up, not {value!r}")
    return int(value)


def string(value: object, name: str) -> str | None:
    if value is None or isinstance(value, str):
        return value
    raise Error(f"`{name}` is text, not {value!r}")


def path(value: object) -> str | os.PathLike[str]:
    if isinstance(value, (str, os.PathLike)):
        return value
    raise Error(f"a file is given by its path, not by {value!r}")


def entries(value: object, name: str) -> list[tuple[str, str]]:
    if value is None or isinstance(value, Mapping):
        return [(str(key), text(entry)) for key, entry in (value or {}).items()]
    raise Error(f"`{name}` is a dictionary, not {value!r}")


def board(array: ArrayLike) -> NDArray[Any]:
    """As rows of real numbers. An array with one axis is one row."""
    try:
        rows = np.asarray(array)
    except ValueError as cause:
        raise Error(
            f"a board is an array of the shape (height, width): {cause}"
        ) from None
    if rows.ndim not in (1, 2) or rows.size == 0:
        raise Error(
            f"a board is an array of the shape (height, width), not {rows.shape}"
        )
    if rows.dtype.kind not in "biuf":
        raise Error(f"a board holds booleans, integers or floats, not {rows.dtype}")
    return rows.reshape(1, -1) if rows.ndim == 1 else rows


def states(rows: NDArray[Any], count: int) -> NDArray[np.uint8]:
    """In one flat array, if the rule has them all."""
    kind = rows.dtype.kind
    has_fractions = kind == "f" and not (rows == np.floor(rows)).all()
    if kind != "b" and (
        has_fractions or rows.max() >= count or (kind != "u" and rows.min() < 0)
    ):
        y, x = np.argwhere(~np.isin(rows, np.arange(count)))[0]
        raise Error(
            f"the cell ({x}, {y}) is {rows[y, x]}, but the rule has states 0 to {count - 1}"
        )
    return np.ascontiguousarray(rows, dtype=np.uint8).reshape(-1)


def recipe(
    source: Source | None,
    lua: str | None,
    params: Mapping[str, Value] | None,
    settings: Mapping[str, object] | None,
    options: Mapping[str, object],
) -> Recipe:
    file: str | bytes | os.PathLike[str] | None
    if source is None or isinstance(source, (str, os.PathLike)):
        file = source
    else:
        saved = io.BytesIO()
        np.save(saved, board(source))
        file = saved.getvalue()
    if isinstance(options.get("pattern"), np.ndarray):
        raise Error("an array is the first argument; `pattern` names a file")
    keys = entries(settings, "settings")
    keys += [(f"params.{name}", value) for name, value in entries(params, "params")]
    given = [
        (name, text(value)) for name, value in options.items() if value is not None
    ]
    return Recipe(file, string(lua, "lua"), given, keys)
