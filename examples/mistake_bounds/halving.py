"""Halving makes at most ⌊lg |H|⌋ mistakes. It is not optimal: a search finds a class that shows it.

Prints:
    thresholds(15): bound 4, worst case 4: tight
    singletons(16): bound 4, worst case 1: not tight
    opt is 2, and halving errs 3 times with either tie rule
"""

import itertools

from complexity import FunctionClass, families, halving_mistakes, opt
from learners import Halving

for name, H in [("thresholds(15)", families.thresholds(15)), ("singletons(16)", families.singletons(16))]:
    bound, worst = Halving(H).bound(), halving_mistakes(H)
    print(f"{name}: bound {bound}, worst case {worst.value}:", "tight" if worst == bound else "not tight")

for rows in itertools.combinations(itertools.product((0, 1), repeat=4), 8):
    H = FunctionClass(rows)
    if opt(H) < (worst := min(halving_mistakes(H, tie=tie) for tie in (0, 1))):
        print("On", *("".join(map(str, row)) for row in rows))
        print(f"opt is {opt(H).value}, and halving errs {worst.value} times with either tie rule.")
        break
