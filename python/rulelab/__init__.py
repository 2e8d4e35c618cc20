"""Cellular automata and grid models at the speed of C, on NumPy arrays.

Arrays have the shape (height, width). Every failure is a `rulelab.Error`.
"""

from ._experiment import Experiment
from ._functions import census, evolve, identify
from ._native import Error, __version__

__all__ = ["Error", "Experiment", "__version__", "census", "evolve", "identify"]
