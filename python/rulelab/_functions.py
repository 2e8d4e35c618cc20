"""What needs no experiment to be kept."""

import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments
from ._arguments import Source, Value
from ._experiment import put_board, take_board
from ._native import Error, Lab


def evolve(
    array: ArrayLike,
    rule: str | os.PathLike[str] | None = None,
    generations: int = 1,
    *,
    lua: str | None = None,
    topology: str | None = None,
    seed: int | None = None,
    params: Mapping[str, Value] | None = None,
    threads: int | None = None,
) -> NDArray[Any]:
    """A new array of the same shape, that many generations on, under a RULE or the text of a plugin.

    The grid is a torus of the array's size, unless `topology` or the plugin says otherwise. The array
    holds the states, which come back as `uint8`, or the shown field of a rule that has only fields.
    On an infinite grid, the cells that leave the array are not in it.
    """
    rows, count = _arguments.board(array), _arguments.whole(generations, "generations")
    height, width = rows.shape
    options = {
        "rule": rule,
        "dims": f"{width}x{height}",
        "topology": topology,
        "seed": seed,
    }
    recipe = _arguments.recipe(
        None, lua, params, None, options | {"threads": threads, "density": 0}
    )
    lab = Lab(
        recipe,
        lua is None and isinstance(rule, str) and "/" in rule and ".lua" not in rule,
    )
    put_board(lab, rows, 0, 0)
    lab.step(str(count))
    return take_board(lab, (0, 0, width, height), False).reshape(np.shape(array))


def identify(
    pattern: Source,
    rule: str | os.PathLike[str] | None = None,
    *,
    lua: str | None = None,
    topology: str | None = None,
    generations: int | None = None,
    max_population: int | None = None,
    params: Mapping[str, Value] | None = None,
) -> dict[str, Any]:
    """What `rulelab identify --json` says of a file, a name, an apgcode, RLE text or an array."""
    if topology is None and not isinstance(pattern, (str, os.PathLike)):
        topology = "unbounded"
    options = {"rule": rule, "topology": topology, "gens": generations}
    limit = _limit(max_population)
    found: dict[str, Any] = json.loads(
        _arguments.recipe(pattern, lua, params, None, options).identify(limit)
    )
    return found


def census(
    rule: str | os.PathLike[str] | None = None,
    *,
    soups: int = 1000,
    lua: str | None = None,
    seed: int | None = None,
    symmetry: str | None = None,
    root: str | None = None,
    dims: tuple[int, int] | int | None = None,
    density: float | None = None,
    script: str | os.PathLike[str] | None = None,
    generations: int | None = None,
    max_population: int | None = None,
    params: Mapping[str, Value] | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """What `rulelab census --json` finds. The arguments are its options."""
    options = {
        "rule": rule,
        "seed": seed,
        "dims": dims,
        "gens": generations,
        "threads": threads,
    }
    recipe = _arguments.recipe(
        None, lua, params, None, options | {"density": density, "script": script}
    )
    found: dict[str, Any] = json.loads(
        recipe.census(
            _within_64_bits(soups, "soups"),
            _arguments.string(symmetry, "symmetry"),
            _arguments.string(root, "root"),
            _limit(max_population),
        )
    )
    return found


def _limit(population: int | None) -> int | None:
    return None if population is None else _within_64_bits(population, "max_population")


def _within_64_bits(value: int, name: str) -> int:
    if _arguments.whole(value, name) >= 2**64:
        raise Error(f"`{name}` is below 2^64")
    return int(value)
