"""Who plays against the learners."""

from adversary.auditing.best_response import worst_case
from adversary.matches import Transcript, play
from adversary.protocol import Adversary
from adversary.strategies.minimax import MinimaxAdversary
from adversary.strategies.shattering import ShatteringAdversary
from adversary.strategies.simple import SequenceAdversary
from complexity.games.game import STOP

__all__ = [
    "STOP",
    "Adversary",
    "MinimaxAdversary",
    "SequenceAdversary",
    "ShatteringAdversary",
    "Transcript",
    "play",
    "worst_case",
]
