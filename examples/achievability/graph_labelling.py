"""Labelling the nodes of a graph, against the labellings that cut at most one edge.

Prints:
    in order: 31/16
    each node once: 31/16
    with repeats: 35/16
"""

import itertools

import networkx

from complexity import FunctionClass, minimax_regret, prediction_game

graph = networkx.path_graph(6)
labellings = itertools.product((-1, 1), repeat=len(graph))
smooth = FunctionClass([row for row in labellings if sum(row[u] != row[v] for u, v in graph.edges) <= 1], points=graph)

game = prediction_game(smooth, len(graph))
for name, rules in [("in order", game.in_order(graph)), ("each node once", game.each_once()), ("with repeats", game)]:
    print(f"Minimax regret {name}: {minimax_regret(rules).value}")
