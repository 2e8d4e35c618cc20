"""The models as a researcher would write them for Numba, and Lenia for SciPy."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import fft

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])
HALO = 2
U32, U64 = np.uint32, np.uint64


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(function, error_model="numpy"))


@compiled
def scramble(value: Any) -> Any:
    value = U64(value) + U64(0x9E3779B97F4A7C15)
    value = (value ^ value >> U64(30)) * U64(0xBF58476D1CE4E5B9)
    value = (value ^ value >> U64(27)) * U64(0x94D049BB133111EB)
    return value ^ value >> U64(31)


@compiled
def draw(key: Any, x: int) -> Any:
    mixed = U32(U32(U32(x) ^ U32(key)) * U32(0x9E3779B1))
    mixed = U32(U32((mixed ^ mixed >> U32(16)) + U32(key >> U64(32))) * U32(0x85EBCA6B))
    mixed = U32(U32(mixed ^ mixed >> U32(13)) * U32(0xC2B2AE35))
    return U32(mixed ^ mixed >> U32(16))


@compiled
def odds(probability: float) -> int:
    return round(probability * 2.0**32)


@compiled
def wrap(cells: Array) -> None:
    cells[:, :HALO], cells[:, -HALO:] = (
        cells[:, -2 * HALO : -HALO],
        cells[:, HALO : 2 * HALO],
    )
    cells[:HALO], cells[-HALO:] = cells[-2 * HALO : -HALO], cells[HALO : 2 * HALO]


# Each of these computes one row. `rows` has the five around it, and the cell is `rows[2, x + 2]`.


@compiled
def forest_fire(rows: Array, after: Array, key: Any, _: int) -> None:
    growth, lightning = odds(0.01), odds(1e-5)
    for x in range(len(after)):
        own, luck = rows[2, x + 2], draw(key, x)
        near = (rows[1, x + 2] | rows[2, x + 1] | rows[2, x + 3] | rows[3, x + 2]) > 1
        burns = 2 if near | (luck < lightning) else 1
        after[x] = int(luck < growth) if own == 0 else 0 if own == 2 else burns


UP = np.round(2.0**32 / (1 + np.exp(-2 * (2 * np.arange(5) - 4) / 2.4))).astype(U32)


@compiled
def ising(rows: Array, after: Array, key: Any, phase: int) -> None:
    for x in range(len(after)):
        up = rows[1, x + 2] + rows[2, x + 1] + rows[2, x + 3] + rows[3, x + 2]
        own, drawn = rows[2, x + 2], np.uint8(draw(key, x) < UP[up])
        after[x] = own if (x + phase) & 1 else drawn


@compiled
def hodgepodge(rows: Array, after: Array, _key: Any, _: int) -> None:
    for x in range(len(after)):
        own, ill, sick, total = rows[2, x + 2], 0, 0, 0
        for dy in range(1, 4):
            for dx in range(1, 4):
                cell = rows[dy, x + dx]
                ill, sick, total = ill + (cell == 199), sick + (cell != 0), total + cell
        caught, worse = (
            (sick - ill) // 2 + ill // 3,
            min(199, int(total / max(sick, 1)) + 28),
        )
        after[x] = caught if own == 0 else 0 if own == 199 else worse


@compiled
def rock_paper_scissors(rows: Array, after: Array, key: Any, _: int) -> None:
    for x in range(len(after)):
        own, pick = rows[2, x + 2], draw(key, x) >> 30
        n, e, s, w = rows[1, x + 2], rows[2, x + 3], rows[3, x + 2], rows[2, x + 1]
        rival = n if pick == 0 else e if pick == 1 else s if pick == 2 else w
        after[x] = rival if rival == (0 if own == 2 else own + 1) else own


WEIGHTS = np.outer([1, 2, 3, 2, 1], [1, 2, 3, 2, 1]).astype(np.uint8)
WEIGHTS[2, 2] = 0


@compiled
def weighted(rows: Array, after: Array, _key: Any, _: int) -> None:
    for x in range(len(after)):
        total = np.uint8(0)
        for dy in range(5):
            for dx in range(5):
                total = np.uint8(total + WEIGHTS[dy, dx] * rows[dy, x + dx])
        stays, born = (total >= 20) & (total <= 33), (total >= 18) & (total <= 27)
        after[x] = stays if rows[2, x + 2] else born


@compiled
def sandpile(rows: Array, after: Array, key: Any, _: int) -> None:
    rain = odds(0.02)
    for x in range(len(after)):
        n, e, s, w = rows[1, x + 2], rows[2, x + 3], rows[3, x + 2], rows[2, x + 1]
        fallen = int(n >= 4) + int(e >= 4) + int(s >= 4) + int(w >= 4)
        after[x] = (rows[2, x + 2] & 3) + fallen + (draw(key, x) < rain)


@compiled
def step_rows(row: Any, now: Array, after: Array, generation: int, seed: int) -> None:
    wrap(now)
    for y in range(len(now) - 2 * HALO):
        key = scramble(scramble(scramble(scramble(seed) ^ U64(generation)) ^ U64(y)))
        row(now[y : y + 5], after[y + HALO, HALO:-HALO], key, y + generation)


Model = Callable[[Array, Array, int, int], None]
INSIDE = (slice(HALO, -HALO), slice(HALO, -HALO))


def byte_model(row: Any) -> Model:
    def run(states: Array, _: Array, generations: int, seed: int) -> None:
        now, after = np.pad(states, HALO), np.pad(states, HALO)
        for generation in range(generations):
            step_rows(row, now, after, generation, seed)
            now, after = after, now
        states[:] = now[INSIDE]

    return run


@compiled
def laplacian(field: Array, y: int, x: int) -> Any:
    around = (
        field[y + 1, x + 2]
        + field[y + 2, x + 1]
        + field[y + 2, x + 3]
        + field[y + 3, x + 2]
    )
    return around - 4 * field[y + 2, x + 2]


@compiled
def react(u: Array, v: Array, next_u: Array, next_v: Array) -> None:
    wrap(u)
    wrap(v)
    for y in range(len(u) - 2 * HALO):
        for x in range(len(u) - 2 * HALO):
            a, b = u[y + 2, x + 2], v[y + 2, x + 2]
            next_u[y + 2, x + 2] = (
                a + 0.2 * laplacian(u, y, x) - a * b * b + 0.035 * (1 - a)
            )
            next_v[y + 2, x + 2] = (
                b + 0.1 * laplacian(v, y, x) + a * b * b - (0.035 + 0.06) * b
            )


def gray_scott(_: Array, fields: Array, generations: int, _seed: int) -> None:
    now, after = ([np.pad(field, HALO) for field in fields] for _ in range(2))
    for _generation in range(generations):
        react(now[0], now[1], after[0], after[1])
        now, after = after, now
    fields[:] = [field[INSIDE] for field in now]


@compiled
def play(now: Array, payoff: Array, after: Array) -> None:
    side = len(now) - 2 * HALO
    wrap(now)
    for y in range(side):
        for x in range(side):
            friends = 0
            for dy in range(1, 4):
                for dx in range(1, 4):
                    friends += now[y + dy, x + dx]
            payoff[y + 2, x + 2] = friends * (1.0 if now[y + 2, x + 2] else 1.85)
    wrap(payoff)
    for y in range(side):
        for x in range(side):
            best, move = payoff[y + 2, x + 2], now[y + 2, x + 2]
            for dy in range(1, 4):
                for dx in range(1, 4):
                    theirs, their_move = payoff[y + dy, x + dx], now[y + dy, x + dx]
                    best, move = (
                        max(best, theirs),
                        their_move if theirs > best else move,
                    )
            after[y + 2, x + 2] = move


def dilemma(states: Array, fields: Array, generations: int, _seed: int) -> None:
    now, after, payoff = (
        np.pad(states, HALO),
        np.pad(states, HALO),
        np.pad(fields[0], HALO),
    )
    for _ in range(generations):
        play(now, payoff, after)
        now, after = after, now
    states[:], fields[0] = now[INSIDE], payoff[INSIDE]


def lenia(states: Array, fields: Array, generations: int, _seed: int) -> None:
    offsets = fft.fftfreq(len(states), 1 / len(states))
    r = np.hypot(*np.meshgrid(offsets, offsets)) / 13
    shell = np.where(r < 1, (4 * r * (1 - r)) ** 4, 0)
    ring, a = fft.rfft2(shell / shell.sum()), fields[0]
    for _ in range(generations):
        distance = (fft.irfft2(fft.rfft2(a) * ring, a.shape) - 0.15) / 0.017
        np.clip(a + 0.1 * (2 * np.exp(-(distance**2) / 2) - 1), 0, 1, out=a)


@compiled
def critters(cells: Array, _: Array, generations: int, _seed: int) -> None:
    side = len(cells)
    for generation in range(generations):
        for y in range(generation & 1, side, 2):
            top, low = cells[y], cells[(y + 1) % side]
            for x in range(generation & 1, side, 2):
                east = x + 1 if x + 1 < side else 0
                a, b, c, d = top[x], top[east], low[x], low[east]
                alive = a + b + c + d
                if alive == 3:
                    a, b, c, d = d, c, b, a
                flip = alive != 2
                top[x], top[east], low[x], low[east] = (
                    a ^ flip,
                    b ^ flip,
                    c ^ flip,
                    d ^ flip,
                )


ACCEPTED = np.round(
    2.0**32 * np.exp(-np.maximum(0, 4 * (np.arange(5) - 2)) / 2.0)
).astype(U64)


@compiled
def metropolis(cells: Array, _: Array, generations: int, seed: int) -> None:
    side = len(cells)
    for update in range(generations * side * side):
        bits = scramble(U64(seed) + U64(update) * U64(0x9E3779B97F4A7C15))
        x, y = (
            np.int64(bits & U64(0xFFFF)) * side >> 16,
            np.int64(bits >> U64(16) & U64(0xFFFF)),
        )
        y = y * side >> 16
        east, south = x + 1 if x + 1 < side else 0, y + 1 if y + 1 < side else 0
        up = np.int64(
            cells[y, x - 1] + cells[y, east] + cells[y - 1, x] + cells[south, x]
        )
        cells[y, x] ^= bits >> U64(32) < ACCEPTED[up if cells[y, x] else 4 - up]


MODELS: dict[str, Model] = {
    "forest-fire": byte_model(forest_fire),
    "ising": byte_model(ising),
    "hodgepodge": byte_model(hodgepodge),
    "rock-paper-scissors": byte_model(rock_paper_scissors),
    "weighted": byte_model(weighted),
    "sandpile": byte_model(sandpile),
    "gray-scott": gray_scott,
    "dilemma": dilemma,
    "lenia": lenia,
    "critters": critters,
    "metropolis": metropolis,
}
