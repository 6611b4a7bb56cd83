"""No sequence is reported until a fresh copy of the caller's learner has repeated it in an ordinary match."""

import math

from adversary.auditing.checks import SHARED_STATE
from adversary.auditing.lines import Line, moves_of, spelled_out
from adversary.matches import Transcript, play
from adversary.strategies.simple import SequenceAdversary
from complexity.common.numbers import is_rounded, modulus
from complexity.common.writing import show
from complexity.games.game import Game
from learners import Learner


def replayed(game: Game, learner: Learner, line: Line | None) -> Transcript:
    moves = moves_of(line.trail) if line else []
    try:
        match = play(game, learner, SequenceAdversary((x for x, _ in moves), (y for _, y in moves)))
    except ValueError as error:
        raise ValueError(f"On {spelled_out(moves)}: {error}") from error.__cause__
    if line and match.loss != line.paid:
        size = math.fsum(map(modulus, match.losses))
        if not (is_rounded(line.paid) and modulus(match.loss - line.paid) <= 1e-9 * size < math.inf):
            raise ValueError(
                f"On {spelled_out(moves)} the learner paid {show(line.paid)} in the search and {show(match.loss)} "
                f"when that was replayed. {SHARED_STATE}"
            )
    return match
