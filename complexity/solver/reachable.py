"""Every state of a problem, each with the shortest history that leads to it."""

from collections.abc import Iterator

from complexity.budget import Meter
from complexity.classes.function_class import Point
from complexity.games.losses.scoring import Outcome
from complexity.solver.problem import Problem, State


class Reachable:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._arrivals: dict[State, tuple[State, Point, Outcome] | None] = {problem.start: None}

    def __len__(self) -> int:
        """The states found so far."""
        return len(self._arrivals)

    def walk(self, meter: Meter) -> Iterator[State]:
        """Breadth first, with points and outcomes in the game's order."""
        game, queue = self._problem.game, [self._problem.start]
        for state in queue:
            yield state
            for x in () if game.is_over(state[0]) else game.points(state[0]):
                for y in game.outcomes(state[0], x):
                    meter.check()
                    if (after := self._problem.step(state, x, y)) not in self._arrivals:
                        self._arrivals[after] = state, x, y
                        queue.append(after)

    def history(self, state: State) -> tuple[tuple[Point, Outcome], ...]:
        moves = []
        while arrival := self._arrivals[state]:
            state, x, y = arrival
            moves.append((x, y))
        return tuple(reversed(moves))
