"""A learner that follows any function that has not yet erred makes at most |H| - 1 mistakes.

Prints:
    singletons(8): bound 7, worst case 7: tight
    intervals(4): bound 10, worst case 4: not tight
"""

from adversary import worst_case
from complexity import families, mistake_game
from learners import Consistent

for name, H in [("singletons(8)", families.singletons(8)), ("intervals(4)", families.intervals(4))]:
    learner = Consistent(H)
    worst = worst_case(mistake_game(H, None), learner)
    print(
        f"{name}: bound {learner.bound()}, worst case {worst.value}:",
        "tight" if worst == learner.bound() else "not tight",
    )
