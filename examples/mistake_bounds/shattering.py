"""Every deterministic learner errs at least VC(H) times, and indeed opt(H) times, on a target fixed in advance.

Given a file name, it draws the shattered tree.

Prints:
    on a set: lower bound 2, forced 2, worst case 4: not tight
    on a tree: lower bound 4, forced 4, worst case 4: tight
"""

import sys

from adversary import ShatteringAdversary, play, worst_case
from complexity import families, littlestone_dimension, mistake_game, vc_dimension
from learners import StandardOptimal

H = families.intervals(8)
game, learner, dimension = mistake_game(H, None), StandardOptimal(H), littlestone_dimension(H)
worst = worst_case(game, learner)
for name, bound, tree in [("set", vc_dimension(H), None), ("tree", dimension, dimension.tree)]:
    forced = play(game, learner, ShatteringAdversary(H, learner, tree=tree)).loss
    verdict = "tight" if worst == bound else "not tight"
    print(f"on a {name}: lower bound {bound.value}, forced {forced}, worst case {worst.value}: {verdict}")

for file in sys.argv[1:]:
    dimension.tree.draw(file)
