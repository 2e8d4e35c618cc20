"""A running experiment."""

import numbers
import os
from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments
from ._arguments import Source, Value
from ._native import Error, Lab

_NOTEBOOK_SIDE = 1024
_T = TypeVar("_T")


class _UnknownName(Error, KeyError):
    """Both, so that `in` and `get` work as for any mapping."""

    __str__ = Error.__str__


class _Named(MutableMapping[str, _T]):
    """Entries that can be changed, but neither added nor removed."""

    def __init__(self, lab: Lab) -> None:
        self._lab = lab

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __delitem__(self, name: str) -> None:
        raise Error(f"`{name}` cannot be removed")

    def __repr__(self) -> str:
        return repr(dict(self))

    def _expect(self, name: str, kind: str) -> None:
        if name not in list(self):
            raise _UnknownName(
                f"there is no {kind} `{name}`; the {kind}s are: {', '.join(self) or 'none'}"
            )


class _Params(_Named[Value]):
    def __iter__(self) -> Iterator[str]:
        return iter(self._lab.params())

    def __getitem__(self, name: str) -> Value:
        self._expect(name, "parameter")
        return self._lab.params()[name]

    def __setitem__(self, name: str, value: Value) -> None:
        plain: object = value.item() if isinstance(value, np.generic) else value
        if not isinstance(plain, (numbers.Real, str)):
            raise Error(
                f"the parameter `{name}` takes a number, a boolean or text, not {value!r}"
            )
        if isinstance(plain, int) and plain.bit_length() > 1023:
            raise Error(f"the value for the parameter `{name}` is too large")
        self._lab.set_param(
            name, plain if isinstance(plain, (bool, str)) else float(plain)
        )


class _Fields(_Named[NDArray[Any]]):
    def __iter__(self) -> Iterator[str]:
        return iter(self._lab.about()["fields"])

    def __getitem__(self, name: str) -> NDArray[Any]:
        self._expect(name, "field")
        return _read_only(self._lab.field(name, True), self._lab.extent()[2])

    def __setitem__(self, name: str, array: ArrayLike) -> None:
        self._expect(name, "field")
        rows = _fitting(self._lab, array)
        is_exact = np.can_cast(rows.dtype, np.int64)
        self._lab.set_field(
            name,
            np.ascontiguousarray(rows, np.int64 if is_exact else np.float64).reshape(
                -1
            ),
        )


def _read_only(flat: NDArray[Any], width: int) -> NDArray[Any]:
    flat.flags.writeable = False
    return flat.reshape(-1, width)


def _fitting(lab: Lab, array: ArrayLike) -> NDArray[Any]:
    rows, (width, height) = _arguments.board(array), lab.about()["sides"]
    shape = (height or rows.shape[0], width or rows.shape[1])
    if rows.shape != shape:
        raise Error(
            f"the grid takes an array of the shape {shape}, not {np.shape(array)}"
        )
    return rows


def put_board(lab: Lab, array: ArrayLike, x: int, y: int) -> None:
    rows, about = _fitting(lab, array), lab.about()
    if about["shown_field"] is not None:
        _Fields(lab)[about["shown_field"]] = rows
    else:
        lab.set_states(
            (x, y, rows.shape[1], rows.shape[0]),
            _arguments.states(rows, about["states"]),
        )


def take_board(
    lab: Lab, corners: tuple[int, int, int, int], is_shown: bool
) -> NDArray[Any]:
    """In one flat array."""
    field = lab.about()["shown_field"]
    return (
        lab.states(corners, is_shown) if field is None else lab.field(field, is_shown)
    )


class Experiment:
    """A board under a rule, with its plugins. It gives the same cells as `rulelab run`.

    `source` is any FILE or RULE, the text of a pattern, or an array. `lua` is the text of a plugin.
    `dims` is (width, height). `settings` takes any config key, such as `{"picture.style": "lesson"}`.
    The other arguments are the command's options of the same names.
    """

    def __init__(
        self,
        source: Source | None = None,
        *,
        lua: str | None = None,
        rule: str | os.PathLike[str] | None = None,
        dims: tuple[int, int] | int | None = None,
        topology: str | None = None,
        seed: int | None = None,
        density: float | None = None,
        pattern: str | os.PathLike[str] | None = None,
        script: str | os.PathLike[str] | None = None,
        params: Mapping[str, Value] | None = None,
        threads: int | None = None,
        settings: Mapping[str, object] | None = None,
    ) -> None:
        options = {
            "rule": rule,
            "dims": dims,
            "topology": topology,
            "seed": seed,
            "threads": threads,
        }
        seeding = {"density": density, "pattern": pattern, "script": script}
        self._lab = Lab(
            _arguments.recipe(source, lua, params, settings, options | seeding), False
        )
        self._lab.step("0")

    def step(self, generations: int = 1) -> bool:
        """Runs that many generations with the hooks. False if a script called `grid:stop()`.

        Other threads run meanwhile, and Ctrl-C stops it at a whole generation.
        """
        return self._lab.step(str(_arguments.whole(generations, "generations")))

    def finish(self) -> None:
        """Calls each plugin's `on_finish`, as the end of `rulelab run` does."""
        self._lab.finish()

    @property
    def cells(self) -> NDArray[Any]:
        """A read-only copy of the states, or of the shown field if there are none.

        On an infinite grid it is the box around the cells, and in one dimension the history.
        Assign a whole array to change them; in one dimension that is the newest row.
        """
        extent = self._lab.extent()
        return _read_only(take_board(self._lab, extent, True), extent[2])

    @cells.setter
    def cells(self, array: ArrayLike) -> None:
        put_board(self._lab, array, *self._lab.extent()[:2])

    @property
    def fields(self) -> MutableMapping[str, NDArray[Any]]:
        """A read-only copy of each field, by its name. Assign a whole array to change one."""
        return _Fields(self._lab)

    @property
    def params(self) -> MutableMapping[str, Value]:
        """The plugins' parameters. Changing one keeps the board."""
        return _Params(self._lab)

    @property
    def series(self) -> dict[str, NDArray[Any]]:
        """All that scripts have recorded, as columns of one length for `pandas.DataFrame`.

        `generation` comes first. A series has NaN in the rows where it was not recorded.
        """
        return self._lab.series()

    @property
    def generation(self) -> int:
        """The present generation."""
        return int(self._lab.generation())

    @property
    def population(self) -> int:
        """The number of cells that are not in state 0."""
        return int(self._lab.population())

    @property
    def bbox(self) -> tuple[int, int, int, int] | None:
        """The x, y, width and height of the box around those cells."""
        return self._lab.bbox()

    @property
    def seed(self) -> int:
        """The seed that was given, or drawn."""
        return self._lab.about()["seed"]

    def history(
        self, generations: int, every: int = 1, field: str | None = None
    ) -> NDArray[Any]:
        """Steps, and returns the boards as one array of the shape (boards, height, width).

        It has the present board, one for `every` so many generations, and the last. `field` takes
        that field in place of `cells`. On an infinite grid the boards share the box around them all.
        In one dimension the shape is (boards, width).
        """
        left, every = (
            _arguments.whole(generations, "generations"),
            _arguments.whole(every, "every", 1),
        )
        about = self._lab.about()
        if field is not None:
            _Fields(self._lab)._expect(field, "field")
        if None not in about["sides"]:
            return self._finite_history(left, every, field)
        boards = [
            (self.bbox and self._lab.extent(), self.cells)
            for _ in self._pauses(left, every)
        ]
        boxes = np.array([box for box, _ in boards if box] or [self._lab.extent()])
        corner, end = boxes[:, :2].min(0), (boxes[:, :2] + boxes[:, 2:]).max(0)
        stacked = _allocate((len(boards), *(end - corner)[::-1]), np.uint8)
        for target, (box, cells) in zip(stacked, boards):
            if box:
                x, y = box[:2] - corner
                target[y : y + box[3], x : x + box[2]] = cells
        return stacked

    def _finite_history(
        self, generations: int, every: int, field: str | None
    ) -> NDArray[Any]:
        about, (_, _, width, height) = self._lab.about(), self._lab.extent()
        shape = (width,) if about["is_a_line"] else (height, width)

        def present() -> NDArray[Any]:
            whole = (0, 0, width, 1 if about["is_a_line"] else height)
            flat = (
                self._lab.field(field, False)
                if field
                else take_board(self._lab, whole, False)
            )
            return flat.reshape(shape)

        stacked = _allocate((1 - (-generations // every), *shape), present().dtype)
        for taken, _ in enumerate(self._pauses(generations, every)):
            stacked[taken] = present()
        return stacked[: taken + 1]

    def _pauses(self, generations: int, every: int) -> Iterator[None]:
        yield
        for done in range(0, generations, every):
            goes_on = self.step(min(every, generations - done))
            yield
            if not goes_on:
                return

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the present board, in any format of `--out`. A `.toml` file continues from here."""
        self._lab.record(_arguments.path(path), "0", "1")

    def record(
        self, path: str | os.PathLike[str], generations: int, every: int = 1
    ) -> None:
        """Steps, and writes a GIF, a video, a CSV or numbered files of the way, as `--out` does."""
        counts = (
            _arguments.whole(generations, "generations"),
            _arguments.whole(every, "every", 1),
        )
        self._lab.record(_arguments.path(path), str(counts[0]), str(counts[1]))

    def _repr_png_(self) -> bytes:
        return self._lab.png(_NOTEBOOK_SIDE)

    def __repr__(self) -> str:
        return f"<rulelab.Experiment at generation {self.generation}, population {self.population}>"


def _allocate(shape: tuple[int, ...], dtype: Any) -> NDArray[Any]:
    try:
        return np.zeros(shape, dtype)
    except (MemoryError, ValueError):
        raise Error(
            f"there is no room for a history of the shape {shape}; raise `every`"
        ) from None
