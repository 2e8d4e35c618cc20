"""Draws the phase diagram of the Domany-Kinzel automaton, a model of directed percolation.

Run it as `python phase_diagram.py [PICTURE] [STEPS]`.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
import rulelab

MODEL = """
return {
  dimensions = 1,
  params = { p1 = 0.7, p2 = 0.7 },
  rule = function(cell, params)
    local wet = cell.state + cell.e
    return cell:chance(wet == 1 and params.p1 or wet == 2 and params.p2 or 0)
  end,
}
"""


def lasting_density(p1: float, p2: float) -> float:
    lab = rulelab.Experiment(
        lua=MODEL, dims=(4096, 1), density=0.5, seed=1, params={"p1": p1, "p2": p2}
    )
    lab.step(2000)
    return float(lab.history(500, every=50).mean())


def main() -> None:
    picture = sys.argv[1] if len(sys.argv) > 1 else "phase-diagram.png"
    steps = int(sys.argv[2]) if len(sys.argv) > 2 else 41
    p1s, p2s = np.linspace(0.4, 1, steps), np.linspace(0, 1, steps)
    densities = [[lasting_density(p1, p2) for p1 in p1s] for p2 in p2s]

    figure, axes = plt.subplots(figsize=(6, 4.5), layout="constrained")
    figure.colorbar(axes.pcolormesh(p1s, p2s, densities), label="lasting density")
    axes.plot(
        [0.6447, 0.7055], [0.8738, 0.7055], "wo", label="bond and site percolation"
    )
    axes.set(xlabel="$p_1$", ylabel="$p_2$", title="Domany-Kinzel")
    axes.legend(loc="lower left", facecolor="0.7")
    figure.savefig(picture, dpi=120)


if __name__ == "__main__":
    main()
