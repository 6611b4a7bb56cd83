"""A result as a claim with its proof."""

import contextlib
import functools
from collections.abc import Mapping
from typing import Any

from complexity.achievability import check_achievable
from complexity.budget import Undecided
from complexity.certificates.describing import TooLarge, describe_game
from complexity.certificates.exact_phi import ExactPhi
from complexity.certificates.proving import adversary_nodes, learner_entries
from complexity.certificates.verifier.claims import allowances, can_try_subsets
from complexity.certificates.verifier.document import MAX_WORK
from complexity.certificates.verifier.rules import INF, Exact, Phi, Rules, plus
from complexity.common.writing import show
from complexity.mistake_bounds import ShatteredSet
from complexity.phi.forms import REGRET, BestLossPlus, as_form, of_best_loss, of_losses, of_summary
from complexity.phi.loss_folds import RegretFold
from complexity.phi.written import WrittenPhi
from complexity.rademacher import SequentialComplexity
from complexity.solutions import Solution, Verdict
from complexity.solver.engine import Engine
from complexity.solver.linearity import as_regret
from complexity.solver.problem import Problem

_WORK_FOR_EXTRAS = MAX_WORK // 10
"""For what a claim can do without: a verdict's full margin, and the upper end of opt."""


def vc_claim(result: ShatteredSet) -> dict[str, Any]:
    H, upper = result.H, int(result.upper)
    if len(H.values) > 2:
        raise ValueError(f"Certificates cover the dimensions of classes with two values, and H has {len(H.values)}.")
    if not can_try_subsets(len(H.distinct_indices), H.point_count, upper + 1):
        upper = len(H.distinct_indices).bit_length() - 1
    shattered = list(map(tuple(H.points).index, result.points))
    return {"kind": "vc", "lower": result.lower, "upper": upper, "shattered": shattered}


class GameClaim:
    def __init__(self, result: Solution, table: Mapping[str, Any]) -> None:
        self._result, self._solved, game = result, result.solved, result.game
        engine = self._solved.learner or self._solved.adversary
        if isinstance(result, Verdict) and result.verdict == "undecided":
            raise Undecided(f"There is no verdict to certify. {result}")
        if not engine and not isinstance(result, SequentialComplexity):
            raise Undecided(f"The search ended before it found either player, so there is no proof. {result}")
        self._problem = engine.problem if engine else Problem.of(game, REGRET)
        self.phi = ExactPhi(result.phi).phi
        is_regret = isinstance(as_regret(self._problem).fold, RegretFold)
        is_regret = is_regret and not self._problem.anytime and not game.may_stop
        description = describe_game(game, self._problem.randomized, self._problem.anytime)
        self._is_closed = result.lower == result.upper and self._solved.learner is not None
        is_sorted = self._is_closed and self.phi.reads in ("nothing", "best") and game.is_symmetric
        self._proof = {"game": description, "as_regret": is_regret, "sorted": is_sorted, "adversary": [], "learner": []}
        self._rules = Rules(table, self._proof, self.phi)
        self._allowance = allowances(self._rules, self.phi)[0]

    def as_bracket(self) -> dict[str, Any]:
        """Each end is the result's own where the engines show it, and otherwise the best that needs no search."""
        result = self._result
        kind = "rademacher" if isinstance(result, SequentialComplexity) else "regret" if result.phi is REGRET else "opt"
        lower, upper, proof = None, None, dict(self._proof)
        if (floor := self._rules.floor(self._rules.start)) is not None:
            upper = -floor
        if self._is_closed:
            with contextlib.suppress(*[TooLarge] * (kind == "opt")):
                proof["learner"] = self._learner(-result.upper, _WORK_FOR_EXTRAS if kind == "opt" else MAX_WORK)
                upper = result.upper
        if adversary := self._solved.adversary:
            lower, proof["adversary"] = -adversary.value(adversary.start), self._adversary()
        if -INF in (lower, upper):
            raise ValueError("The learner can win any amount in this game, so there is no number to certify.")
        return {"kind": kind, "lower": lower, "upper": upper, **proof}

    def as_verdict(self, formula: WrittenPhi | None) -> dict[str, Any]:
        assert isinstance(self._result, Verdict)
        claim = {"kind": "verdict", "verdict": self._result.verdict, "phi": self._stored(formula), **self._proof}
        if self._result.verdict == "unachievable":
            return claim | {"adversary": self._adversary()}
        floor = self._rules.floor(self._rules.start)
        if not self._is_closed and floor is not None and plus(floor, self._allowance) >= 0:
            return claim
        slack = self._exact_engine.value(self._exact_engine.start)
        if slack < 0:
            raise ValueError(
                f"Φ is achievable only within the tolerance: with its floats at their exact values, the slack comes to "
                f"{show(float(slack))}. Add a little to Φ, or write it with Fractions."
            )
        with contextlib.suppress(TooLarge):
            return claim | {"learner": self._learner(INF if slack == INF else slack, _WORK_FOR_EXTRAS)}
        return claim | {"learner": self._learner(0, MAX_WORK)}

    def _stored(self, formula: WrittenPhi | None) -> dict[str, Any]:
        if formula:
            return {"kind": "formula", "text": formula.text, "c": formula.c}
        if self.phi.allowance is not None:
            return {"kind": "best_plus", "value": self.phi.allowance}
        if self.phi.reads == "nothing":
            return {"kind": "constant", "value": self.phi.value((), None, 0)}
        return {"kind": "python"}

    def _adversary(self) -> list[Any]:
        return adversary_nodes(self._rules, self._result.adversary_policy.engine, self._is_closed, MAX_WORK)

    def _learner(self, slack: Exact, work: int) -> list[Any]:
        allowance = self._allowance
        return learner_entries(self._rules, lambda: self._exact_engine, allowance, plus(slack, -allowance), work)

    @functools.cached_property
    def _exact_engine(self) -> Engine:
        """Values in floats cannot guide an exact proof, so such a game is solved again."""
        if not self._solved.rounded or not self._is_closed:
            return self._result.learner_policy.engine
        phi = BestLossPlus(self._allowance) if self._rules.as_regret else _as_form(self.phi)
        options = {"randomized": self._problem.randomized, "anytime": self._problem.anytime}
        return check_achievable(self._result.game, phi, **options).learner_policy.engine  # type: ignore[arg-type]


def _as_form(phi: Phi) -> Any:
    if phi.reads == "best":
        return of_best_loss(lambda best, t=0: phi.value((best,), None, t), with_round=phi.with_round)
    if phi.reads == "losses":
        return of_losses(lambda losses, t: phi.value(losses, None, t), with_round=True)
    if phi.reads == "moves":
        return of_summary(phi.start, phi.step, lambda summary: phi.value((), summary, 0))
    return as_form(phi.value((), None, 0))
