"""An audit of river's exponentially weighted average, on river itself.

Square loss on [0, 1] is exp-concave, so at the default rate of 1/2 theory promises a regret of at most 2 ln N. In
river 0.27 the weights begin at 1 each and are normalised only by the first update, so the first prediction is the sum
of the advice and not its mean. With experts fixed at 0, 1 and 1, the worst regret in 6 rounds is then 4.64.

Prints:
    Theory allows a regret of 2 ln 3 = 2.20.
    As shipped: worst regret
    With weights that begin at 1/3: worst regret 1.09, and the verdict is "holds".
"""

import math

from river import base, ensemble

from adversary import audit, worst_case
from complexity import FunctionClass, of_best_loss, prediction_game
from learners import from_river

ADVICE = (0, 1, 1)


class Fixed(base.Regressor):
    def __init__(self, value):
        self.value = value

    def learn_one(self, x, y):
        pass

    def predict_one(self, x):
        return self.value


game = prediction_game(FunctionClass([[value] for value in ADVICE]), 6, loss="square", labels=(0, 1))
allowance = 2 * math.log(len(ADVICE))
print(f"Theory allows a regret of 2 ln 3 = {allowance:.2f}.")

shipped, normalised = (ensemble.EWARegressor([Fixed(value) for value in ADVICE]) for _ in range(2))
normalised.weights = [1 / len(ADVICE)] * len(ADVICE)
for name, model in (("As shipped", shipped), ("With weights that begin at 1/3", normalised)):
    learner = from_river(model)
    result = audit(game, learner, of_best_loss(lambda best: best + allowance))
    print(f'\n{name}: worst regret {worst_case(game, learner):.2f}, and the verdict is "{result.verdict}".\n{result}')
