"""The potential of exponential weights proves regret √(n ln N / 2) in the Hedge game.

With L the experts' losses after t rounds, the potential is -ln(Σ_i exp(-η·L_i))/η + c·η·t. Hoeffding's lemma says that
it holds with c = 1/8. It ends below the best loss plus η·n/8 and starts at -ln(N)/η, so its learner's regret is at
most η·n/8 + ln(N)/η, which is least at η = √(8 ln N / n). The theorem is not tight, but c = 0.115 fails.

Prints:
    Holds: in all
    The potential gives 1.815444, and √(n ln N / 2) = 1.815444
    Violated: after no moves, with the losses (0, 0, 0) at t = 0
"""

import math

from adversary import worst_case
from complexity import check_potential, hedge_game, minimax_regret
from learners import PotentialLearner

N, n = 3, 6
game, eta = hedge_game(N, n), math.sqrt(8 * math.log(N) / n)


def exponential_weights(c):
    return lambda losses, t: -math.log(sum(math.exp(-eta * loss) for loss in losses)) / eta + c * eta * t


potential = exponential_weights(1 / 8)
print("1. With c = 1/8:")
print(check_potential(game, potential))

print("\n2. The guarantee is the final potential less the first. It is largest when the other experts are far behind.")
guarantee = potential((0,) + (math.inf,) * (N - 1), n) - potential((0,) * N, 0)
print(f"The potential gives {guarantee:.6f}, and √(n ln N / 2) = {math.sqrt(n * math.log(N) / 2):.6f}")
print(f"Its learner's worst regret is {worst_case(game, PotentialLearner(game, potential)):.6f}.")
print(f"The minimax regret is {minimax_regret(game):.6f}.")

print("\n3. With c = 0.115:")
print(check_potential(game, exponential_weights(0.115)))
