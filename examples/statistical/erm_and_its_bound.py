"""The true error of the worst ERM, beside the bound 2 ln(|H|/δ)/n that it keeps with probability 1 - δ.

The bound is far from tight here: it is broken much less often than δ allows.

Given a file name, it plots the expected error and the bound against n.

Prints:
     40  0.3805               0.0800          0.0316          5.18e-09
    320  0.0476               0.0100          0.0008          1.49e-07
"""

import sys
from fractions import Fraction

from adversary import PAC, pac_failure_probability
from complexity import families, finite_class_bound, plot_values
from learners import ERM

H, target, delta = families.thresholds(100), 50, Fraction(1, 20)
uniform = dict.fromkeys(H.points, Fraction(1, 100))
source = PAC(H, uniform, target)
worst = ERM(H, tie=source.risk)

print(f"Thresholds on 100 equally likely points, with δ = {delta}. The last two columns are exact sums, rounded.")
print("  n   bound  error on one sample  expected error  P(error > bound)")
curves = {"expected error": {}, "bound": {}}
for n in (40, 80, 160, 320):
    bound = finite_class_bound(H, n, delta)
    error = source.risk(worst.fit(*source.sample(n, seed=0)))
    failure = pac_failure_probability(H, worst, uniform, target, n, bound)
    curves["expected error"][n], curves["bound"][n] = failure.expected_error, bound
    print(f"{n:3} {bound:7.4f} {float(error):20.4f} {failure.expected_error:15.4f} {failure:17.2e}")

for file in sys.argv[1:]:
    plot_values(curves, xlabel="sample size n", ylabel="error").savefig(file)
