"""The whole idea on one real class: the neighbourhoods of Zachary's karate club.

Prints:
    VC 3 ≤ opt 4 ≤ halving 5 ≤ lg 34
    195/32
    every learner can be made to pay 1/32 more
    Regret 195/32, and the bound is 195/32.
    halving errs 4 times in 4 rounds
"""

from fractions import Fraction

from adversary import MinimaxAdversary, ShatteringAdversary, play
from complexity import (
    betting_game,
    check_achievable,
    families,
    halving_mistakes,
    mistake_game,
    of_best_loss,
    opt,
    sequential_rademacher,
    vc_dimension,
)
from learners import Halving, MinimaxLearner

H, n = families.karate(), 8
print(f"Each member of the karate club is a function: +1 on them and their friends. That is {H}.")
print("The first run compiles the solvers, which takes some seconds.", flush=True)

print("\n1. How many mistakes does it take to learn a member's neighbourhood?")
vc, optimum, halving = vc_dimension(H), opt(H), halving_mistakes(H)
print(f"VC {vc.value} ≤ opt {optimum.value} ≤ halving {halving.value} ≤ lg {len(H)}", flush=True)

print(f"\n2. What regret can a learner guarantee when it bets on {n} labels?")
complexity = sequential_rademacher(H, n)
print(complexity)

game, too_little = betting_game(H, n), complexity.value - Fraction(1, 32)
print(f"\n3. Is the best function's loss plus {too_little} achievable?")
refuted = check_achievable(game, of_best_loss(lambda best: best + too_little))
print(refuted, refuted.tree, sep="\n")

print(f"\n4. And plus {complexity.value}? The minimax learner plays the minimax adversary.")
kept = check_achievable(game, of_best_loss(lambda best: best + complexity.value))
match = play(game, MinimaxLearner(kept), MinimaxAdversary(kept))
for x, bet, y in zip(match.xs, match.predictions, match.ys, strict=True):
    print(f"member {x:2}   bet {bet!s:>6}   label {y:+}")
print(f"Regret {match.regret}, and the bound is {complexity.value}.")

print("\n5. The shattering adversary simulates a learner, commits to a target, and only then plays.")
adversary = ShatteringAdversary(H, Halving(H), tree=optimum.tree)
print(f"Its target is member {adversary.target}.")
match = play(mistake_game(H, None), Halving(H), adversary)
for x, guess, y in zip(match.xs, match.predictions, match.ys, strict=True):
    print(f"member {x:2}   halving says {guess:+}   the target says {y:+}")
print(f"So halving errs {match.loss} times in {len(match.xs)} rounds.")
