"""A solved game's states, values and best moves, as flat rows."""

from collections.abc import Mapping
from typing import Any

from complexity.budget import Meter
from complexity.games.game import STOP
from complexity.phi.loss_folds import BestLossFold, LossesFold
from complexity.solver.policy import Policy
from complexity.solver.problem import Problem
from complexity.solver.reachable import Reachable

MAX_ROWS = 200_000
MAX_CELLS = 5_000_000


def rows_of(policy: Policy) -> list[dict[str, Any]]:
    problem = policy.engine.problem
    states, listed = Reachable(problem), []
    # A row has a loss for each function, and a move for each round.
    most = min(MAX_ROWS, MAX_CELLS // ((problem.game.row_count or 1) + (problem.game.n or 0)))
    for state in states.walk(Meter()):
        listed.append(state)
        if len(states) > most:
            raise ValueError(
                f"The table has more than {most:,} rows by round {len(states.history(state)) + 1}, which is the limit "
                "for a game of this size. Use a smaller class or n."
            )
    fold = _fold_of_losses(problem)
    rows = [_row(policy, fold, states.history(state)) for state in listed]
    columns = dict.fromkeys(name for row in rows for name in row)
    return [columns | row | {"history": states.history(state)} for row, state in zip(rows, listed, strict=True)]


def _fold_of_losses(problem: Problem) -> LossesFold | None:
    """The losses, where a state determines them."""
    if isinstance(problem.fold, LossesFold):
        return problem.fold
    return BestLossFold(problem.game, min, with_round=False) if problem.game.may_stop else None


def _row(policy: Policy, fold: LossesFold | None, history: tuple[Any, ...]) -> dict[str, Any]:
    position = policy.after(history)
    row: dict[str, Any] = {"t": len(history)}
    if fold:
        totals = fold.start
        for move in history:
            totals = fold.step(totals, *move)
        row |= _spread("loss", tuple(map(fold.as_loss, totals)))
    row["value"] = policy.engine.value(position.state)
    if (x := policy.point(position)) is not STOP:
        row |= {"point": x, **_spread("prediction", policy.prediction(position, x))}
    return row


def _spread(name: str, value: Any) -> dict[str, Any]:
    """One column for each entry of a tuple or a distribution."""
    if not isinstance(value, tuple | Mapping):
        return {name: value}
    return {f"{name}_{key}": item for key, item in (value.items() if isinstance(value, Mapping) else enumerate(value))}
