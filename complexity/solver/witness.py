"""The adversary's points as a tree, in a game with two labels."""

import functools
import math
from collections.abc import Generator
from typing import Any

from complexity.budget import Meter
from complexity.games.game import STOP, size_of
from complexity.phi.folds import ConstantFold
from complexity.solver.engine import Engine
from complexity.solver.problem import State
from complexity.solver.recursion import recurse
from trees.tree import Tree
from trees.unfolding import SIGNS, Unfolding


def tree_of(engine: Engine) -> Tree | None:
    """A node holds STOP where the adversary has stopped, or where the labels above it are not legal."""
    game = engine.problem.game
    if size_of(game.labels) != 2:
        return None
    label = dict(zip(SIGNS, game.labels, strict=True))

    @functools.cache
    def point(state: State | None) -> Any:
        return STOP if state is None or game.is_over(state[0]) else engine.best_point(state)

    def child(state: State | None, sign: int) -> State | None:
        if state is None or point(state) is STOP or label[sign] not in game.outcomes(state[0], point(state)):
            return None
        return engine.step(state, point(state), label[sign])

    def height(state: State) -> Generator[State, int, int]:
        """Of the longest play that never waits in one state."""
        below = [0]
        for sign in SIGNS:
            if (after := child(state, sign)) is not None and after != state:
                below.append(1 + (yield after))
        return max(below)

    depth = _mistakes_to_force(engine)
    if depth is None:
        depth = recurse(engine.start, height, {}, Meter()) if game.n is None else game.n
    return Tree(Unfolding(depth, engine.start, point, child))


def _mistakes_to_force(engine: Engine) -> int | None:
    """Where a deterministic learner is held to a number of mistakes, the witness is a shattered tree."""
    problem = engine.problem
    if (
        problem.randomized
        or problem.anytime
        or not isinstance(problem.fold, ConstantFold)
        or not problem.game.is_realizable
    ):
        return None
    return None if problem.fold.value == math.inf else round(problem.fold.value - engine.value(engine.start))
