"""Which engine solves a problem. The choice depends on its table and its Φ, never on a family's name."""

from complexity.budget import Meter
from complexity.dimensions.littlestone import LittlestoneEngine, is_littlestone
from complexity.solver.cost_table import CostTable
from complexity.solver.engine import Engine
from complexity.solver.layers import LayersEngine, fits_in_layers
from complexity.solver.plain import PlainEngine
from complexity.solver.problem import Problem
from complexity.solver.search import SearchEngine, fits_in_words
from complexity.solver.two_valued import TwoValued


def choose_engine(problem: Problem, table: CostTable | None, two_valued: TwoValued | None, meter: Meter) -> Engine:
    if is_littlestone(problem):
        return LittlestoneEngine(problem, meter)
    if two_valued and fits_in_words(two_valued) and not _gains_by_sorting(two_valued):
        return SearchEngine(two_valued, meter)
    if table and fits_in_layers(table):
        return LayersEngine(table, meter)
    return PlainEngine(problem, meter)


def _gains_by_sorting(game: TwoValued) -> bool:
    """Interchangeable functions leave few states, unless the game is so short that the first tree tried is best."""
    return 1 << game.n > game.size and game.table.F.is_symmetric
