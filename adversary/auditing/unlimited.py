"""A mistake game of unlimited rounds, as a longest path in the graph of the learner's states."""

import collections
import itertools
import math
from collections.abc import Hashable
from typing import Any

from adversary.auditing.lines import Line, has_state_key, listed
from adversary.matches import excess
from complexity.budget import Meter
from complexity.classes.function_class import Point
from complexity.common.numbers import Number, is_rounded
from complexity.games.losses.scoring import Outcome
from complexity.solver.problem import Problem

MAX_KEYS_IN_ONE_STATE = 10_000
MAX_ROUNDS = 100_000


class UnlimitedSearch:
    """Where `worst` is inf, the last `cycle` of the moves can be repeated for ever, and hold a mistake."""

    def __init__(self, problem: Problem, meter: Meter) -> None:
        import networkx

        self._problem, self._meter, self._nx = problem, meter, networkx
        self._graph = networkx.DiGraph()
        self.worst: Number = -math.inf
        self.moves: list[tuple[Point, Outcome]] = []
        self.rounded, self.cycle = False, 0

    def run(self, root: Line) -> None:
        if not has_state_key(root.learner):
            raise ValueError(
                "With n=None the learner needs a state_key(), so that the search can tell when it has seen everything. "
                "Add one, or give the game a number of rounds n."
            )
        is_closed = self._explore(root)
        allowed = [node for node, phi in self._graph.nodes(data="phi") if phi < math.inf]
        can_end = set(itertools.chain.from_iterable(self._nx.bfs_layers(self._graph.reverse(copy=False), allowed)))
        if self._found_cycle(can_end):
            return
        if not is_closed:
            raise ValueError(
                "The learner's state_key() keeps taking new values, so the search of unlimited rounds does not close. "
                "Give the game a number of rounds n."
            )
        self._find_longest_path(can_end)

    def _explore(self, root: Line) -> bool:
        """Whether every state was reached. It stops early at a mistake that changes nothing."""
        numbers: dict[Hashable, int] = {(root.state, root.learner_key()): 0}
        keys_in = collections.Counter[Hashable]()
        self._add_node(0, root)
        stack = [(0, 0, root)]
        while stack:
            node, depth, line = stack.pop()
            for cost, after in line.continuations(self._problem):
                self._meter.check()
                target = numbers.setdefault((after.state, after.learner_key()), len(numbers))
                if target not in self._graph:
                    self._add_node(target, after)
                    stack.append((target, depth + 1, after))
                    keys_in[after.state] += 1
                self._add_edge(node, target, cost, after)
                is_endless = target == node and cost > 0 and self._graph.nodes[node]["phi"] < math.inf
                if is_endless or keys_in[after.state] > MAX_KEYS_IN_ONE_STATE or depth > MAX_ROUNDS:
                    return False
        return True

    def _add_node(self, node: int, line: Line) -> None:
        phi = self._problem.phi(line.state)
        self.rounded = self.rounded or is_rounded(phi)
        self._graph.add_node(node, phi=phi)
        if (total := excess(line.paid, phi)) > self.worst:
            self.worst, self.moves = total, listed(line.latest_first)[::-1]

    def _add_edge(self, node: int, target: int, cost: Number, line: Line) -> None:
        assert line.latest_first
        self.rounded = self.rounded or is_rounded(cost)
        if not self._graph.has_edge(node, target) or cost > self._graph[node][target]["cost"]:
            self._graph.add_edge(node, target, cost=cost, move=line.latest_first[:2])

    def _found_cycle(self, can_end: set[int]) -> bool:
        graph, nx = self._graph, self._nx
        component = {node: i for i, nodes in enumerate(nx.strongly_connected_components(graph)) for node in nodes}
        for node, target, cost in graph.edges(data="cost"):
            if cost > 0 and component[node] == component[target] and node in can_end:
                loop = [node, *nx.shortest_path(graph, target, node)]
                self.moves = self._moves_along(nx.shortest_path(graph, 0, node)) + self._moves_along(loop)
                self.worst, self.cycle = math.inf, len(loop) - 1
                return True
        return False

    def _find_longest_path(self, can_end: set[int]) -> None:
        """Costs are never negative, so without a costly cycle every improvement is one of finitely many."""
        graph = self._graph
        paid: dict[int, Number] = {0: 0}
        parent: dict[int, int] = {}
        queue = collections.deque([0])
        while queue:
            self._meter.check()
            node = queue.popleft()
            for target, edge in graph[node].items():
                if target in can_end and paid[node] + edge["cost"] > paid.get(target, -1):
                    paid[target], parent[target] = paid[node] + edge["cost"], node
                    queue.append(target)
        path = [max(paid, key=lambda node: excess(paid[node], graph.nodes[node]["phi"]))]
        self.worst = excess(paid[path[0]], graph.nodes[path[0]]["phi"])
        while path[-1]:
            path.append(parent[path[-1]])
        self.moves = self._moves_along(path[::-1])

    def _moves_along(self, path: list[int]) -> list[Any]:
        return [self._graph[node][target]["move"] for node, target in itertools.pairwise(path)]
