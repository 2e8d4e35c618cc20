"""Times the Python package beside CellPyLib, SciPy and Numba, on one thread and the same cells."""

import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import cellpylib
import numba
import numpy as np
import rulelab
from numpy.typing import NDArray
from scipy import ndimage

Board = NDArray[Any]


def seconds(work: Callable[[], object]) -> float:
    timer = timeit.Timer(work)
    calls, first = timer.autorange()
    return min(first, *timer.repeat(0 if first > 2 else 4, calls), first) / calls


def with_rulelab(board: Board, generations: int) -> Board:
    return rulelab.evolve(board, "B3/S23", generations, threads=1)


def with_scipy(board: Board, generations: int) -> Board:
    for _ in range(generations):
        block = ndimage.correlate(board, np.ones((3, 3), np.uint8), mode="wrap")
        board = ((block == 3) | (board == 1) & (block == 4)).view(np.uint8)
    return board


def plain_loops(board: Board, generations: int) -> Board:
    height, width = board.shape
    old, new = (
        np.zeros((height + 2, width + 2), np.uint8),
        np.zeros((height + 2, width + 2), np.uint8),
    )
    old[1:-1, 1:-1] = board
    for _ in range(generations):
        old[0], old[-1] = old[-2], old[1]
        old[:, 0], old[:, -1] = old[:, -2], old[:, 1]
        for y in range(height):
            above, row, below, target = old[y], old[y + 1], old[y + 2], new[y + 1]
            for x in range(width):
                around = above[x] + above[x + 1] + above[x + 2] + row[x] + row[x + 2]
                around += below[x] + below[x + 1] + below[x + 2]
                target[x + 1] = (around | row[x + 1]) == 3
        old, new = new, old
    return old[1:-1, 1:-1]


def with_cellpylib(board: Board, generations: int) -> Board:
    rule = cellpylib.game_of_life_rule
    boards: Board = cellpylib.evolve2d(
        board[None].astype(int), generations + 1, rule, memoize=True
    )
    return boards[-1:].reshape(board.shape)


def main() -> None:
    random = np.random.default_rng(1)
    peers: dict[str, Any] = {
        "Numba": numba.njit(plain_loops),
        "SciPy": with_scipy,
        "CellPyLib": with_cellpylib,
    }
    for side, generations in [(64, 1), (64, 100), (1024, 100)]:
        board = random.integers(0, 2, (side, side), np.uint8)
        own = seconds(partial(with_rulelab, board, generations))
        print(f"{side}x{side}, {generations} generations: {own * 1e6:.0f} microseconds")
        for name, peer in list(peers.items())[: 3 if side < 100 else 2]:
            if not np.array_equal(
                peer(board, generations), with_rulelab(board, generations)
            ):
                raise SystemExit(f"{name} gives other cells")
            print(
                f"  {seconds(partial(peer, board, generations)) / own:8.1f} times as fast as {name}"
            )

    lab = rulelab.Experiment(dims=4096, threads=1)
    large = random.integers(0, 2, (4096, 4096), np.uint8)

    def in_and_out() -> Board:
        lab.cells = large
        return lab.cells

    print(f"4096x4096 in and out: {seconds(in_and_out) * 1e3:.1f} ms")


if __name__ == "__main__":
    main()
