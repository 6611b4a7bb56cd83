"""Thresholds are harder against an adversary who adapts, because it can run a binary search.

Given a file name, it plots both against n.

Prints:
    n = 3: statistical 2, sequential 3
    n = 5: statistical 11/4, sequential 7/2
"""

import sys

from complexity import families, plot_values, sequential_rademacher, statistical_rademacher

F = families.thresholds(7)
sequential = {n: sequential_rademacher(F, n) for n in range(1, 6)}
statistical = {n: statistical_rademacher(F, n) for n in sequential}
for n in sequential:
    print(f"n = {n}: statistical {statistical[n].value}, sequential {sequential[n].value}")
print(sequential[3].tree)

for file in sys.argv[1:]:
    plot_values({"sequential": sequential, "statistical": statistical}, ylabel="Rademacher complexity").savefig(file)
