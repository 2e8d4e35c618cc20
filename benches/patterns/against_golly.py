"""Times every pattern of Golly's collection against bgolly's best algorithm for it.

Both are timed as commands, loading included, in seconds of one CPU. A run past the limit is stopped
and counts as the limit; a pattern on which both are stopped is left out.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
from pathlib import Path

SUFFIXES = (".rle", ".mc", ".rle.gz", ".mc.gz", ".lif", ".mcl")
# bgolly has no default that fits a rule, so those that can run it are tried in turn.
ALGORITHMS = [
    ["HashLife", "QuickLife"],
    ["Generations"],
    ["Larger than Life"],
    ["JvN"],
    ["Super"],
    ["RuleLoader"],
]


def seconds(command: list[str], limit: float) -> float | None:
    """None if the command fails."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    try:
        failed = subprocess.run(
            command, check=False, capture_output=True, timeout=limit
        ).returncode
    except subprocess.TimeoutExpired:
        return limit
    return None if failed else used() - before


def first_generation(run: list[str]) -> int:
    """A file may start at any generation, and bgolly must be told the last."""
    report = subprocess.run(
        [*run, "--gens", "0", "--json"], check=False, capture_output=True
    )
    return 0 if report.returncode else int(json.loads(report.stdout)["generation"])


def by_golly(
    options: argparse.Namespace, pattern: Path, start: int, generations: int
) -> float | None:
    rules = f"{options.golly / 'Rules'}{os.sep}"
    for family in ALGORITHMS:
        best = None
        for algorithm in family:
            command = [options.bgolly, "-q", "-q", "-s", rules, "-a", algorithm]
            command += ["-m", str(start + generations), "-i", str(generations)]
            command += [str(pattern)]
            time = seconds(command, best or options.limit)
            best = time if best is None else min(best, time or best)
        if best is not None:
            return best
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rulelab")
    parser.add_argument("--bgolly", default="bgolly")
    parser.add_argument("--golly", type=Path, default=Path("/usr/share/golly"))
    parser.add_argument("--gens", type=int, nargs="+", default=[128, 65536])
    parser.add_argument("--limit", type=float, default=2.0)
    parser.add_argument("--only", default="", help="a part of the paths to time")
    options = parser.parse_args()
    folder = options.golly / "Patterns"
    patterns = [
        path for path in sorted(folder.rglob("*")) if path.name.endswith(SUFFIXES)
    ]
    for generations in options.gens:
        ratios = []
        for pattern in (path for path in patterns if options.only in str(path)):
            run = [options.rulelab, "run", str(pattern), "--threads", "1"]
            run += ["--rule-path", str(options.golly / "Rules")]
            ours = seconds([*run, "--gens", str(generations)], options.limit)
            theirs = by_golly(options, pattern, first_generation(run), generations)
            name = str(pattern.relative_to(folder))
            print(json.dumps([generations, name, ours, theirs]), flush=True)
            if ours and theirs and min(ours, theirs) < options.limit:
                ratios.append((theirs / ours, name))
        mean = statistics.geometric_mean(ratio for ratio, _ in ratios)
        print(
            f"{generations} generations, {len(ratios)} patterns: {mean:.2f} times as fast"
        )
        for ratio, name in sorted(ratios)[:5]:
            print(f"  {ratio:.2f} {name}")


if __name__ == "__main__":
    main()
