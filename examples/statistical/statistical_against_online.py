"""Thresholds are easy from random samples and hard online.

However many there are, their VC dimension is 1, and their statistical complexity stops growing once there are n points.
opt grows as lg of their number, and their sequential complexity grows until it is n, which is the most there can be.

Given a file name, it plots the two complexities against m.

Prints:
     3   1    2          9/4         5/2
     7   1    3         19/8           3
    15   1    4         19/8           4
"""

import sys

from complexity import families, opt, plot_values, sequential_rademacher, statistical_rademacher, vc_dimension

n = 4
print(f"Thresholds on m points, and their Rademacher complexities at n = {n}.")
print(" m  VC  opt  statistical  sequential")
curves = {"sequential": {}, "statistical": {}}
for m in (1, 3, 7, 15):
    H = families.thresholds(m)
    statistical, sequential = statistical_rademacher(H, n), sequential_rademacher(H, n)
    curves["sequential"][m], curves["statistical"][m] = sequential, statistical
    print(f"{m:2} {vc_dimension(H).value:3} {opt(H).value:4} {statistical.value!s:>12} {sequential.value!s:>11}")

for file in sys.argv[1:]:
    plot_values(curves, xlabel="points m", ylabel=f"Rademacher complexity at n = {n}").savefig(file)
