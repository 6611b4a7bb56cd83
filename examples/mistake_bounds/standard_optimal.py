"""The standard optimal algorithm makes at most opt(H) mistakes, also when the target may err (Littlestone).

Prints:
    0 errors: bound 2, worst case 2: tight
    2 errors: bound 6, worst case 6: tight
"""

from adversary import worst_case
from complexity import families, mistake_game
from learners import StandardOptimal

H = families.experts(4)
for errors in range(3):
    learner = StandardOptimal(H, errors=errors)
    worst = worst_case(mistake_game(H, None, errors=errors), learner)
    verdict = "tight" if worst == learner.bound() else "not tight"
    print(f"{errors} errors: bound {learner.bound()}, worst case {worst.value}: {verdict}")
