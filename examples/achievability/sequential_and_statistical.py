"""Thresholds are harder against an adversary who adapts, because it can run a binary search.

Prints:
    n = 3: statistical 2, sequential 3
    n = 5: statistical 11/4, sequential 7/2
"""

from complexity import families, sequential_rademacher, statistical_rademacher

F = families.thresholds(7)
for n in range(1, 6):
    print(f"n = {n}: statistical {statistical_rademacher(F, n).value}, sequential {sequential_rademacher(F, n).value}")
print(sequential_rademacher(F, 3).tree)
