"""The three weighted-majority learners differ only in g(Z), the chance of predicting 1 when a share Z votes for it.

Given a file name, it plots the three.

Prints:
    weighted majority   0.000  0.000  1.000
    RWMA                0.250  0.500  0.750
    RWMA2, β = 1/10     0.185  0.500  0.815
"""

import sys
from fractions import Fraction

from complexity import FunctionClass, plot_values
from learners import RWMA2, RandomizedWeightedMajority, WeightedMajority

# At the point k, exactly k of the N experts vote for 1. Their weights start equal, so there Z = k/N.
N, beta = 400, Fraction(1, 10)
H = FunctionClass([[int(expert < k) for k in range(N + 1)] for expert in range(N)])
majority, rwma, rwma2 = WeightedMajority(H, beta), RandomizedWeightedMajority(H, beta), RWMA2(H, beta)
curves = {
    "weighted majority": {k / N: majority.predict(k) for k in H.points},
    "RWMA": {k / N: rwma.predict(k)[1] for k in H.points},
    f"RWMA2, β = {beta}": {k / N: rwma2.predict(k)[1] for k in H.points},
}

print("g(Z) at Z =           1/4    1/2    3/4")
for name, g in curves.items():
    print(f"{name:18}", *(f"{float(g[Z]):6.3f}" for Z in (0.25, 0.5, 0.75)))

for file in sys.argv[1:]:
    plot_values(curves, xlabel="Z, the weighted share for 1", ylabel="g(Z), the chance of predicting 1").savefig(file)
