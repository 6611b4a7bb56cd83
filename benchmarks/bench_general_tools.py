"""thresholds(7) at n = 12, beside the Storm model checker and a memoised recursion in Python"""

import functools
import importlib.util
import operator
import tempfile
from pathlib import Path

from benchmarks.timing import print_header, print_row, timed
from complexity import families, sequential_rademacher

POINTS, ROUNDS = 7, 12


def by_recursion(F, n):
    columns = [F.at(x) for x in F.points]

    @functools.cache
    def value(k, scores):
        if not k:
            return max(scores)
        moves = ([tuple(map(move, scores, column)) for move in (operator.add, operator.sub)] for column in columns)
        return max(value(k - 1, up) + value(k - 1, down) for up, down in moves) / 2

    return value(n, (0,) * len(F))


def by_storm(F, n):
    """An MDP whose state is the round and the net sum of signs at each point. The best score is paid at the end."""
    import stormpy

    scores = ["+".join(f"({value})*s{x}" for x, value in enumerate(row)) for row in F.rows]
    lines = [
        "mdp",
        "module game",
        f"t : [0..{n + 1}] init 0;",
        *(f"s{x} : [-{n}..{n}] init 0;" for x in F.points),
        *(f"[] t<{n} -> 0.5:(t'=t+1)&(s{x}'=s{x}+1) + 0.5:(t'=t+1)&(s{x}'=s{x}-1);" for x in F.points),
        f"[] t>={n} -> (t'={n + 1})&" + "&".join(f"(s{x}'=0)" for x in F.points) + ";",
        "endmodule",
        f"rewards t={n} : {n}+max({','.join(scores)}); endrewards",
    ]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "game.prism").write_text("\n".join(lines))
        program = stormpy.parse_prism_program(str(path))
    properties = stormpy.parse_properties(f"Rmax=? [F t={n + 1}]", program)
    model = stormpy.build_model(program, properties)
    return stormpy.model_checking(model, properties[0]).get_value(model.initial_states[0]) - n


def main():
    sequential_rademacher(families.thresholds(POINTS), 3)
    value, seconds = timed(lambda: sequential_rademacher(families.thresholds(POINTS), ROUNDS).value, repeats=5)
    peers = {"Python": by_recursion, **({"Storm": by_storm} if importlib.util.find_spec("stormpy") else {})}
    if "Storm" not in peers:
        print('Run pip install ".[bench]" to time Storm.\n')
    print_header("Peer", "Its seconds", "treegame, s", "Times faster")
    for name, peer in peers.items():
        peer_value, peer_seconds = timed(functools.partial(peer, families.thresholds(POINTS), ROUNDS))
        assert abs(peer_value - value) < 1e-5
        print_row(name, peer_seconds, seconds, round(peer_seconds / seconds))
