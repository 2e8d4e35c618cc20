"""Times the models in lua/ against C and Numba on one thread, once all three give the same cells.

Needs gcc, NumPy, SciPy and Numba. Options that it does not know go to `rulelab run`.
"""

import argparse
import ctypes
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numba_models import MODELS, Array, Model

HERE = Path(__file__).resolve().parent
SEED = 1
C_FLAGS = (
    "-O3 -march=native -mprefer-vector-width=512 -ffp-contract=off -fno-trapping-math"
)
ROUNDS = 3


def built_c(work: Path) -> ctypes.CDLL:
    library = work / "baseline.so"
    files = [str(HERE / "baseline.c"), "-o", str(library)]
    subprocess.run(
        ["gcc", *C_FLAGS.split(), "-shared", "-fPIC", *files, "-lm"], check=True
    )
    return ctypes.CDLL(str(library))


def in_c(library: ctypes.CDLL, name: str) -> Model | None:
    function = getattr(library, name.replace("-", "_"), None)
    if function is None:
        return None

    def run(states: Array, fields: Array, generations: int, seed: int) -> None:
        pointers = [ctypes.c_void_p(array.ctypes.data) for array in (states, fields)]
        function(*pointers, len(states), generations, ctypes.c_uint64(seed))

    return run


def run(command: list[str], side: int, generations: int, *options: str) -> None:
    size = ["--dims", f"{side}x{side}", "--gens", str(generations)]
    subprocess.run([*command, *size, *options], check=True, capture_output=True)


def board(
    command: list[str], side: int, generations: int, work: Path
) -> tuple[Array, Array]:
    run(command, side, generations, "--out", str(work / "board.npz"))
    arrays = dict(np.load(work / "board.npz"))
    states = arrays.pop("state", np.zeros((side, side), np.uint8))
    return states, np.array([arrays[name] for name in sorted(arrays)], float)


def check(peer: Model, command: list[str], work: Path) -> None:
    (states, fields), expected = (
        board(command, 150, 0, work),
        board(command, 150, 12, work),
    )
    peer(states, fields, 12, SEED)
    np.testing.assert_array_equal(states, expected[0])
    np.testing.assert_allclose(fields, expected[1], rtol=0, atol=1e-7)


def check_the_mean(peer: Model, command: list[str], work: Path) -> None:
    """For a model whose peers draw other numbers."""
    (states, fields), expected = (
        board(command, 256, 0, work),
        board(command, 256, 60, work),
    )
    peer(states, fields, 60, SEED)
    np.testing.assert_allclose(states.mean(), expected[0].mean(), rtol=0, atol=0.011)


def run_peer(peer: Model, start: tuple[Array, Array], generations: int) -> None:
    peer(start[0].copy(), start[1].copy(), generations, SEED)


def generations_a_second(actions: list[Callable[[int], None]]) -> list[float]:
    """Timed from outside and in turns: the best run of half a second, less one of no generations."""

    def timed(action: Callable[[int], None], generations: int) -> float:
        start = time.perf_counter()
        action(generations)
        return time.perf_counter() - start

    plans = []
    for action in actions:
        idle, generations = min(timed(action, 0) for _ in range(2)), 1
        while (took := timed(action, generations) - idle) < 0.2:
            generations *= 4
        plans.append((action, idle, max(1, round(generations * 0.5 / took))))
    rounds = [
        [n / (timed(action, n) - idle) for action, idle, n in plans]
        for _ in range(ROUNDS)
    ]
    return [max(rates) for rates in zip(*rounds)]


def main(work: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rulelab")
    parser.add_argument("--only", nargs="+", choices=MODELS, default=list(MODELS))
    arguments, options = parser.parse_known_args()
    library, ratios = built_c(work), {"C": list[float](), "Python": list[float]()}
    print("| million cells a second | rulelab | C | ratio | Numba or SciPy | ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in arguments.only:
        command = [arguments.rulelab, "run", str(HERE / "lua" / f"{name}.lua")]
        command += ["--seed", str(SEED), "--threads", "1", *options]
        offered = {"C": in_c(library, name), "Python": MODELS[name]}
        peers = {language: peer for language, peer in offered.items() if peer}
        for peer in peers.values():
            (check_the_mean if name == "metropolis" else check)(peer, command, work)
        side = 512 if name == "lenia" else 1024
        start = board(command, side, 0, work)
        actions = [partial(run_peer, peer, start) for peer in peers.values()]
        ours, *theirs = generations_a_second([partial(run, command, side), *actions])
        cells = dict.fromkeys(offered, " | ")
        for language, rate in zip(peers, theirs):
            ratios[language].append(ours / rate)
            cells[language] = f"{rate * side**2 / 1e6:.0f} | {ours / rate:.2f}"
        print(
            f"| {name} | {ours * side**2 / 1e6:.0f} | {' | '.join(cells.values())} |",
            flush=True,
        )
    means = [
        f"{statistics.geometric_mean(own):.2f}" if own else ""
        for own in ratios.values()
    ]
    print(f"| geometric mean | | | {means[0]} | | {means[1]} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
