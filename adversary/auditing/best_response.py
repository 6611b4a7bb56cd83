"""The exact best response to a learner."""

import math
from typing import Any

from adversary import players
from adversary.auditing.exhaustive import ExhaustiveSearch
from adversary.auditing.lines import Line, has_state_key
from adversary.auditing.unlimited import UnlimitedSearch
from complexity.budget import EXHAUSTED, Budget, Meter
from complexity.classes.function_class import Point
from complexity.common.wording import brief, count_of
from complexity.games.game import Game, as_game
from complexity.games.losses.scoring import Outcome
from complexity.phi.forms import as_form
from complexity.results import Progress, Result
from complexity.solver.problem import Problem
from complexity.solver.size import check_moves, check_paths, check_rounds
from learners import Learner


class WorstCase(Result):
    """The sequence xs, ys attains the lower end."""

    xs: tuple[Point, ...]
    ys: tuple[Outcome, ...]
    cycle: int = 0
    """Where the value is inf, how many rounds at the end of the sequence can be repeated for ever."""

    def _witness(self) -> str | None:
        if self.lower == -math.inf:
            return None
        repeat = f", whose last {count_of(self.cycle, 'round')} can be repeated for ever" * bool(self.cycle)
        return f"the points {brief(self.xs)} with the labels {brief(self.ys)}{repeat}"


def worst_case(
    game: Game, learner: Learner, *, phi: Any = None, budget: Budget | None = None, progress: Progress | None = None
) -> WorstCase:
    """The most by which the learner's loss can exceed Φ: by default its regret, or in a mistake game its mistakes."""
    title = "Worst excess over Φ" if phi is not None else "Most mistakes" if as_game(game).may_stop else "Worst regret"
    problem = Problem(as_game(game), as_form(game.default_phi if phi is None else phi).fold(game))
    learner, meter = players.private_copy(learner, "learner"), Meter(budget)
    _refuse_the_hopeless(problem, learner, meter)
    search = UnlimitedSearch(problem, meter) if game.n is None else ExhaustiveSearch(problem, meter)
    if progress:
        meter.on_beat = lambda: progress(Result(title, search.worst, math.inf, rounded=search.rounded))
    try:
        search.run(Line(problem.start, learner))
        upper = search.worst
    except EXHAUSTED:
        upper = math.inf
    result = WorstCase(title, search.worst, upper, rounded=search.rounded, is_count=isinstance(search.worst, int))
    result.xs, result.ys = tuple(x for x, _ in search.moves), tuple(y for _, y in search.moves)
    result.cycle = search.cycle if isinstance(search, UnlimitedSearch) else 0
    return result


def _refuse_the_hopeless(problem: Problem, learner: Learner, meter: Meter) -> None:
    check_rounds(problem.game)
    check_moves(problem.game)
    if meter.is_timed or problem.game.n is None:
        return
    if not has_state_key(learner):
        check_paths(problem.game, "The learner has no state_key()", "Add one, or use fewer rounds.")
    elif not problem.fold.merges:
        check_paths(
            problem.game, "Φ is an arbitrary phi(xs, ys)", "Write it with of_best_loss, of_losses or of_summary."
        )
