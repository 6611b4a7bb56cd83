"""Which engine solves a problem. The choice depends on its table and its Φ, never on a family's name."""

from complexity.budget import Meter
from complexity.dimensions.littlestone import LittlestoneEngine, is_littlestone
from complexity.solver.cost_table import CostTable
from complexity.solver.engine import Engine
from complexity.solver.layers import LayersEngine, fits_in_layers
from complexity.solver.many_valued import ManyValuedEngine, Scores
from complexity.solver.plain import PlainEngine
from complexity.solver.problem import Problem
from complexity.solver.ranked import RankedEngine, suits_ranking
from complexity.solver.search import SearchEngine, fits_in_words
from complexity.solver.two_valued import TwoValued

FEW_EXPERTS = 5
"""With more, the volume bound saves more than ranking does."""


def choose_engine(problem: Problem, table: CostTable | None, two_valued: TwoValued | None, meter: Meter) -> Engine:
    if is_littlestone(problem):
        return LittlestoneEngine(problem, meter)
    if two_valued:
        if (two_valued.size <= FEW_EXPERTS or not fits_in_words(two_valued)) and suits_ranking(two_valued):
            return RankedEngine(two_valued, meter)
        if fits_in_words(two_valued):
            return SearchEngine(two_valued, meter)
    elif table and table.is_mean_of_regret and not table.F.is_symmetric and (scores := Scores(table)).fits_in_words:
        return ManyValuedEngine(scores, meter)
    if table and fits_in_layers(table):
        return LayersEngine(table, meter)
    return PlainEngine(problem, meter)
