"""Who predicts. A learner is any object with predict(x) and update(x, y)."""

from learners.empirical_risk import ERM
from learners.lipschitz import LipschitzReduction, RandomizedLipschitzReduction
from learners.minimax import MinimaxLearner, StandardOptimal
from learners.potential import PotentialLearner
from learners.protocol import Learner
from learners.relaxation import RelaxationLearner
from learners.support_vectors import LinearSVM
from learners.version_space import Consistent, Halving
from learners.weighted_majority import RWMA2, RandomizedWeightedMajority, WeightedMajority

__all__ = [
    "ERM",
    "RWMA2",
    "Consistent",
    "Halving",
    "Learner",
    "LinearSVM",
    "LipschitzReduction",
    "MinimaxLearner",
    "PotentialLearner",
    "RandomizedLipschitzReduction",
    "RandomizedWeightedMajority",
    "RelaxationLearner",
    "StandardOptimal",
    "WeightedMajority",
]
