"""Values at the edge of what can be solved, with no peer: the yardsticks take up to several minutes"""

from benchmarks.cases import in_fresh_process, named
from benchmarks.timing import print_header, print_row, timed
from complexity import Budget, opt, sequential_rademacher

BUDGET = Budget(seconds=240)
CASES = [("thresholds:7", 40), ("thresholds:31", 16), ("orders:8", None), ("cube_halfspaces:5", None)]


def solve(name, n):
    F = named(name)
    result, seconds = timed(lambda: sequential_rademacher(F, n, budget=BUDGET) if n else opt(F, budget=BUDGET))
    return str(result.value) if result.exact else f"[{float(result.lower)}, {float(result.upper)}]", seconds


def main():
    print_header("Class", "Question", "Answer", "Seconds", "Peak MB")
    for name, n in CASES:
        (answer, seconds), peak = in_fresh_process(solve, name, n)
        print_row(name, f"R_{n}" if n else "opt", answer, seconds, peak)
