"""One backward round over all the states of interchangeable functions, which are numbered and not hashed.

A state is the sorted gaps 0 = g_0 ≤ g_1 ≤ … ≤ cap, and its rank is Σ binom(g_i + i - 1, i). So the states whose gaps
are at most t come first. Half y of `successors[rank, x]` is twice the next rank, plus 1 if the best loss grows.
A cost is a row of 61-bit limbs, least significant first.
"""

from typing import Any

from complexity.solver.kernels.compiling import inlined, kernel
from complexity.solver.kernels.machine import address

LIMB_BITS = 61
_LIMB = (1 << LIMB_BITS) - 1


@inlined
def unrank(rank: int, places: Any, gaps: Any) -> None:
    for i in range(len(gaps) - 1, 0, -1):
        low, high = 0, places.shape[1] - 1
        while low < high:
            middle = (low + high + 1) >> 1
            low, high = (middle, high) if places[i, middle] <= rank else (low, middle - 1)
        gaps[i], rank = low, rank - places[i, low]


@kernel
def list_successors(flags: Any, places: Any, drops: bool, scratch: Any, successors: Any, first: int, last: int) -> None:
    """`places[i, g]` is what g_i = g adds to the rank. With `drops`, a function at the cap never comes back."""
    gaps, after, cap = scratch[0], scratch[1], places.shape[1] - 1
    for rank in range(first, last):
        unrank(rank, places, gaps)
        for x in range(len(flags)):
            pair = 0
            for y in range(2):
                for i in range(len(gaps)):
                    loss, j = gaps[i] + (1 if flags[x, i] != y or (drops and gaps[i] == cap) else 0), i
                    while j and after[j - 1] > loss:
                        after[j], j = after[j - 1], j - 1
                    after[j] = loss
                following = 0
                for i in range(1, len(gaps)):
                    following += places[i, min(after[i] - after[0], cap)]
                pair |= (2 * following + after[0]) << 32 * y
            successors[rank, x] = pair


@kernel
def sweep_words(
    successors: Any, after: Any, costs: Any, unit: int, halving: int, bias: int, first: int, last: int
) -> None:
    """For one limb. Where the sums would outgrow it they are halved, after adding `bias` to round them up."""
    source, target, pairs, columns = address(after), address(costs), address(successors), successors.shape[1]
    for rank in range(first, last):
        least = 1 << 62
        for x in range(rank * columns, (rank + 1) * columns):
            a, b = pairs[x] & 0xFFFFFFFF, pairs[x] >> 32
            least = min(least, source[a >> 1] + source[b >> 1] + (unit & -((a | b) & 1)))
        target[rank] = (least + bias) >> halving


@kernel
def sweep_limbs(successors: Any, after: Any, costs: Any, unit_bit: int, total: Any, first: int, last: int) -> None:
    limbs, unit_limb, unit = len(total), unit_bit // LIMB_BITS, 1 << unit_bit % LIMB_BITS
    for rank in range(first, last):
        for x in range(successors.shape[1]):
            a, b, carry, is_less = successors[rank, x] & 0xFFFFFFFF, successors[rank, x] >> 32, 0, False
            for i in range(limbs):
                word = after[a >> 1, i] + after[b >> 1, i] + carry
                limb = (word & _LIMB) + (unit & -((a | b) & 1) if i == unit_limb else 0)
                total[i], carry = limb & _LIMB, (word >> LIMB_BITS) + (limb >> LIMB_BITS)
                is_less = (total[i] < costs[rank, i]) | ((total[i] == costs[rank, i]) & is_less)
            for i in range(limbs if is_less or x == 0 else 0):
                costs[rank, i] = total[i]
