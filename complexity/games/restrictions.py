"""Any game with a rule that narrows the adversary's moves."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from complexity.classes.function_class import Point
from complexity.common.arguments import as_function, hashable, is_among
from complexity.common.calls import called
from complexity.common.numbers import Number
from complexity.common.wording import brief, count_of
from complexity.games.game import Game, GameState, size_of
from complexity.games.losses.scoring import Outcome


class Rule(NamedTuple):
    start: Hashable
    step: Callable[[Any, Point, Outcome], Hashable]
    points: Callable[[Any], Iterable[Point]] | None = None
    labels: Callable[[Any, Point], Iterable[Outcome]] | None = None


class Restricted(Game):
    """A state is the base game's state and the rule's."""

    is_free = False

    def __init__(self, base: Game, rule: Rule, description: str) -> None:
        for name, part in zip(rule._fields[1:], rule[1:], strict=True):
            if part is not None or name == "step":
                as_function(part, f"The rule's {name}", of="its state")
        self._base, self._rule, self._description = base, rule, description
        self.n, self.F, self.labels, self.scoring = base.n, base.F, base.labels, base.scoring
        self.row_count, self.may_stop = base.row_count, base.may_stop
        self.default_phi, self.loss_cap = base.default_phi, base.loss_cap
        self.start = (base.start, hashable(rule.start, "A rule's state"))

    def points(self, state: GameState) -> Collection[Point]:
        inner, s = state
        points = self._base.points(inner)
        if self._rule.points:
            chosen = _listed("points", self._rule.points, s)
            for x in chosen:
                if not is_among(x, self.all_points):
                    raise ValueError(f"The rule allows the point {brief(x)}, which is not a point of the game.")
            points = tuple(x for x in dict.fromkeys(chosen) if x in points)
        if self._rule.labels:
            points = tuple(x for x in points if self.outcomes(state, x))
        if not points and not self.may_stop:
            raise ValueError(
                f"The rule leaves the adversary no legal move in round {self.round(state) + 1} of {self.n}, in its "
                f"state {brief(s)}. Allow a move there, shorten the game, or forbid whole sequences with a Φ of inf."
            )
        return points

    def outcomes(self, state: GameState, x: Point) -> Collection[Outcome]:
        inner, s = state
        outcomes = self._base.outcomes(inner, x)
        if not self._rule.labels:
            return outcomes
        chosen = set()
        for y in _listed("labels", self._rule.labels, s, x):
            if (label := self.spelled(y)) is None:
                raise ValueError(f"The rule allows the label {brief(y)}, but the game's are {brief(self.labels)}.")
            chosen.add(label)
        return tuple(y for y in sorted(chosen) if y in outcomes)

    def step(self, state: GameState, x: Point, y: Outcome) -> GameState:
        inner, s = state
        return self._base.step(inner, x, y), hashable(
            called(self._rule.step, "The rule's step", s, x, y), "A rule's state"
        )

    def round(self, state: GameState) -> int:
        return self._base.round(state[0])

    def row_losses(self, x: Point, y: Outcome) -> tuple[Number, ...]:
        return self._base.row_losses(x, y)

    @property
    def all_points(self) -> Collection[Point]:
        return self._base.all_points

    @property
    def possible_losses(self) -> Sequence[Number]:
        return self._base.possible_losses

    @property
    def is_symmetric(self) -> bool:
        return False

    def spelled(self, y: Any) -> Outcome | None:
        return self._base.spelled(y)

    def why_illegal(self, state: GameState, x: Point, y: Outcome) -> str:
        if y in self._base.outcomes(state[0], x):
            return super().why_illegal(state, x, y)
        return self._base.why_illegal(state[0], x, y)

    def __str__(self) -> str:
        return f"{self._base}, {self._description}"


def showing_in_order(game: Game, xs: tuple[Point, ...]) -> Game:
    for x in xs:
        if not is_among(x, game.all_points):
            raise ValueError(f"xs holds {brief(x)}, which is not a point of the game.")
    _require_enough(game, len(xs), "xs holds")
    return Restricted(game, Rule(0, lambda t, x, y: t + 1, lambda t: xs[t : t + 1]), "points in a fixed order")


def showing_each_once(game: Game) -> Game:
    _require_enough(game, size_of(game.all_points), "the game has")
    rule = Rule(frozenset(), lambda seen, x, y: seen | {x}, lambda seen: (x for x in game.all_points if x not in seen))
    return Restricted(game, rule, "each point at most once")


def _require_enough(game: Game, points: int, holder: str) -> None:
    if not game.may_stop and points < (game.n or 0):
        raise ValueError(
            f"The rule leaves the adversary no legal move in round {points + 1}: {holder} only "
            f"{count_of(points, 'point')} for n = {game.n} rounds. Use n = {points} or less."
        )


def _listed(name: str, part: Callable[..., Any], *arguments: Any) -> tuple[Any, ...]:
    moves = called(part, f"The rule's {name}", *arguments)
    if isinstance(moves, str) or not isinstance(moves, Iterable):
        raise TypeError(f"The rule's {name} must return a collection of {name}, not {brief(moves)}.")
    return tuple(called(tuple, f"The rule's {name}", moves))
