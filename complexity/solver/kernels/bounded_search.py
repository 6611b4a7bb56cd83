"""Depth-first search under the volume bound, for the cost C of a two-valued class (see solver/two_valued.py).

A state with k rounds left is one bitset of functions for each gap 0..depth-1, with gaps below k only. The search is on
one path at a time, so each k has room for the two children of one move, `levels[k, side]`, and for one frame.

The invariant: a frame that is opened under a limit β closes with C if C < β, and otherwise with a lower bound of at
least β. So every number that is stored is a true lower bound, and is marked exact only if it is C.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from complexity.solver.kernels.compiling import inlined, kernel, popcount
from complexity.solver.kernels.table import slot_of, store

INFINITE = 1 << 62
FIRST_STORED = 4
"""With fewer rounds left, solving again is cheaper than a cache miss."""
WIDEST_UNROLLED = 4

# The fields of a frame. COST and SETTLED have one entry for each child of the move that is being tried.
SIDE, FLOOR, BETA, LIMIT, LEAST, BEST, MOVES, COLUMN, PAID, TURN, PENDING, COST, _, SETTLED, _, FIELDS = range(16)
# The fields of `cursor`.
ROOT, AT, BEGUN = range(3)


class Workspace(NamedTuple):
    columns: Any  # [x, word]
    levels: Any  # [k, side, gap, word]
    depths: Any  # [k, side]
    frames: Any  # [k, field]
    moves: Any  # [k, i]: (bound, imbalance, column) of the moves not yet tried
    counts: Any  # [gap], scratch
    key: Any  # scratch: the bit planes of gap + 1, and then k
    binomials: Any  # [k, j]
    balls: Any  # [k, j]: on how many paths a function errs at most j times
    weights: Any  # [k, gap]: for the balance of a column, which only orders the moves
    cursor: Any


def workspace(columns: Any, n: int) -> Workspace:
    words, rounds = columns.shape[1], range(n + 1)
    binomials = np.array([[math.comb(k, j) for j in rounds] for k in rounds], np.int64)
    # A live gap is at most the rounds played and below the rounds left.
    planes = (n // 2 + 1).bit_length()
    return Workspace(
        columns=columns,
        levels=np.zeros((n + 1, 2, n + 1, words), np.int64),
        depths=np.zeros((n + 1, 2), np.int64),
        frames=np.zeros((n + 1, FIELDS), np.int64),
        moves=np.zeros((n + 1, len(columns), 3), np.int64),
        counts=np.zeros(n + 1, np.int64),
        key=np.zeros(planes * words + 1, np.int64),
        binomials=binomials,
        balls=binomials.cumsum(axis=1),
        weights=np.array([[2**30 * math.exp(-3 * gap / (k or 1) ** 0.5) for gap in rounds] for k in rounds], np.int64),
        cursor=np.zeros(3, np.int64),
    )


def width_of(w: Workspace) -> Any:
    """Something as long as a bitset. A tuple's length is part of its type, so loops over narrow bitsets unroll."""
    words = w.columns.shape[1]
    return (0,) * words if words <= WIDEST_UNROLLED else np.zeros(words)


def begin(w: Workspace, k: int, levels: Any) -> None:
    """Sets the state to solve, which has at least two rounds left and three live functions."""
    w.levels[k, 0, : len(levels)], w.depths[k, 0] = levels, len(levels)
    w.cursor[:] = k, k, False


def answer(w: Workspace) -> tuple[int, int]:
    """The cost of the state, and a column that attains it."""
    frame = w.frames[w.cursor[ROOT]]
    return int(frame[LEAST]), int(frame[BEST])


@inlined
def count_levels(w: Workspace, k: int, side: int, words: int) -> int:
    live = 0
    for gap in range(w.depths[k, side]):
        count = 0
        for i in range(words):
            count += popcount(w.levels[k, side, gap, i])
        w.counts[gap] = count
        live += count
    return live


@inlined
def overlap(w: Workspace, k: int, side: int, gap: int, x: int, words: int) -> int:
    count = 0
    for i in range(words):
        count += popcount(w.levels[k, side, gap, i] & w.columns[x, i])
    return count


@inlined
def write_key(w: Workspace, k: int, side: int, words: int) -> None:
    for i in range(len(w.key) - 1):
        w.key[i] = 0
    w.key[len(w.key) - 1] = k
    for gap in range(w.depths[k, side]):
        code, at = gap + 1, 0
        while code:
            for i in range(words):
                w.key[at + i] |= w.levels[k, side, gap, i] & -(code & 1)
            code, at = code >> 1, at + words


@inlined
def cost_of_two_rounds(w: Workspace, side: int, words: int) -> int:
    count_levels(w, 2, side, words)
    leaders: int = w.counts[0]
    if leaders == 1:
        return 3 if w.depths[2, side] > 1 else 4
    if leaders < 4:
        return 4 - leaders
    for x in range(len(w.columns)):
        if 2 <= overlap(w, 2, side, 0, x, words) <= leaders - 2:
            return 0
    return 1


@inlined
def look_up(w: Workspace, table: Any, k: int, side: int, words: int) -> tuple[int, bool]:
    """A lower bound on the state's cost, and whether it is exact."""
    if k == 2:
        return cost_of_two_rounds(w, side, words), True
    if k >= FIRST_STORED:
        write_key(w, k, side, words)
        entry = table[slot_of(table, w.key, len(w.key)), len(w.key)]
        if entry:
            return entry >> 2, entry & 2 != 0
    live = count_levels(w, k, side, words)
    bound = 0
    for j in range(k):
        uncovered = 1 << k
        for gap in range(min(j + 1, w.depths[k, side])):
            uncovered -= w.counts[gap] * w.balls[k, j - gap]
        if uncovered <= 0:
            break
        bound += uncovered
    return bound, live <= 2 or k == 1


@inlined
def open_frame(w: Workspace, k: int, side: int, floor: int, beta: int, words: int) -> None:
    """Lists the moves whose children's volume bounds add up to less than β. One dot product gives that sum."""
    depth, live = w.depths[k, side], count_levels(w, k, side, words)
    need, radius, common = 1 << (k - 1), 0, 0
    while True:
        shell = 0
        for gap in range(min(radius + 1, depth)):
            shell += w.counts[gap] * w.binomials[k - 1, radius - gap]
        if shell >= need:
            break
        common, need, radius = common + 2 * need - shell, need - shell, radius + 1

    near, listed, least = min(radius + 1, depth), 0, INFINITE
    for x in range(len(w.columns)):
        dot = 0
        for gap in range(near):
            dot += overlap(w, k, side, gap, x, words) * w.binomials[k - 1, radius - gap]
        bound = common + max(need - dot, 0) + max(need - shell + dot, 0)
        if bound >= beta:
            least = min(least, bound)
            continue
        inside, lean = 0, 0
        for gap in range(depth):
            count = overlap(w, k, side, gap, x, words)
            inside, lean = inside + count, lean + (2 * count - w.counts[gap]) * w.weights[k, gap]
        if 0 < inside < live:
            w.moves[k, listed, 0], w.moves[k, listed, 1], w.moves[k, listed, 2] = bound, abs(lean), x
            listed += 1
    frame = w.frames[k]
    frame[SIDE], frame[FLOOR], frame[BETA], frame[LIMIT] = side, floor, beta, beta
    frame[LEAST], frame[MOVES], frame[PENDING] = least, listed, 0


@inlined
def take_move(w: Workspace, k: int) -> int:
    """The column with the least bound, best balanced among equals, or -1 if no move can improve on the limit."""
    frame, moves = w.frames[k], w.moves[k]
    if frame[MOVES] == 0 or frame[LEAST] <= frame[FLOOR]:
        return -1
    best = 0
    for i in range(1, frame[MOVES]):
        if moves[i, 0] < moves[best, 0] or (moves[i, 0] == moves[best, 0] and moves[i, 1] < moves[best, 1]):
            best = i
    if moves[best, 0] >= frame[LIMIT]:
        frame[LEAST] = min(frame[LEAST], moves[best, 0])
        return -1
    x: int = moves[best, 2]
    frame[MOVES] -= 1
    for field in range(3):
        moves[best, field] = moves[frame[MOVES], field]
    return x


@inlined
def write_child(w: Workspace, k: int, side: int, x: int, y: int, words: int) -> int:
    """The state after the functions in the column (y = 0) or outside it (y = 1) err. Returns 1 if all leaders do."""
    depth, flip, survivors = w.depths[k, side], -y, 0
    for i in range(words):
        survivors |= w.levels[k, side, 0, i] & ~(w.columns[x, i] ^ flip)
    shift, last = (0 if survivors else 1), 0
    for gap in range(shift, min(depth + 1, k - 1 + shift)):
        members = 0
        for i in range(words):
            wrong = w.columns[x, i] ^ flip
            word = w.levels[k, side, gap, i] & ~wrong if gap < depth else 0
            if gap:
                word |= w.levels[k, side, gap - 1, i] & wrong
            w.levels[k - 1, y, gap - shift, i] = word
            members |= word
        if members:
            last = gap - shift
    w.depths[k - 1, y] = last + 1
    return shift


@inlined
def play_move(w: Workspace, table: Any, k: int, x: int, words: int) -> None:
    frame = w.frames[k]
    frame[COLUMN], frame[PAID], frame[PENDING] = x, 0, 2
    for y in range(2):
        frame[PAID] += write_child(w, k, frame[SIDE], x, y, words) << (k - 1)
        frame[COST + y], frame[SETTLED + y] = look_up(w, table, k - 1, y, words)
    frame[TURN] = (frame[COST + 1] < frame[COST]) == (frame[PAID] == 0)


@inlined
def next_child(frame: Any) -> int:
    """The limit under which the child at TURN must be searched, or 0 once the move's cost is known well enough."""
    while frame[PENDING]:
        y = frame[TURN]
        beta: int = frame[LIMIT] - frame[PAID] - frame[COST + 1 - y]
        if not frame[SETTLED + y] and frame[COST + y] < beta:
            return beta
        frame[TURN], frame[PENDING] = 1 - y, frame[PENDING] - 1
    cost = frame[PAID] + frame[COST] + frame[COST + 1]
    frame[LEAST] = min(frame[LEAST], cost)
    if cost < frame[LIMIT]:
        frame[LIMIT], frame[BEST] = cost, frame[COLUMN]
    return 0


@kernel
def run(w: Workspace, table: Any, width: Any, steps: int) -> tuple[bool, int]:
    """Goes on for some steps. Returns whether the root is solved, and how many states it added to the table."""
    words, k, stored = len(width), w.cursor[AT], 0
    side, floor, beta = 0, 0, 0
    if not w.cursor[BEGUN]:
        floor, is_exact = look_up(w, table, k, 0, words)
        beta, w.cursor[BEGUN] = (floor + 1 if is_exact else INFINITE), True
    while steps > 0 or beta:
        steps -= 1
        if beta:
            open_frame(w, k, side, floor, beta, words)
            beta = 0
        frame = w.frames[k]
        if frame[PENDING] == 0:
            x = take_move(w, k)
            if x < 0:
                if k >= FIRST_STORED:
                    write_key(w, k, frame[SIDE], words)
                    stored += store(table, w.key, len(w.key), 4 * frame[LEAST] + 2 * (frame[LEAST] < frame[BETA]) + 1)
                if k == w.cursor[ROOT]:
                    return True, stored
                k += 1
                w.frames[k, COST + frame[SIDE]], w.frames[k, SETTLED + frame[SIDE]] = frame[LEAST], True
                continue
            play_move(w, table, k, x, words)
        beta = next_child(frame)
        if beta:
            side, floor, k = frame[TURN], frame[COST + frame[TURN]], k - 1
    w.cursor[AT] = k
    return False, stored
