"""A hash table of whole keys, so that a collision can never give a wrong value.

A table is an int64 array with a power of two of rows. A row is a key and then an entry, which is 0 while the row is
free. Open addressing, with linear probing.
"""

from typing import Any

from complexity.solver.kernels.compiling import inlined, kernel

_MIXER = -0x61C8864680B583EB


@inlined
def slot_of(table: Any, key: Any, width: int) -> int:
    """The row that holds the key, or the free row where it belongs."""
    mixed = 0
    for i in range(width):
        mixed = (mixed ^ key[i] ^ (mixed >> 29)) * _MIXER
    mask = len(table) - 1
    slot = ((mixed ^ (mixed >> 32)) * _MIXER >> 28) & mask
    while table[slot, width] != 0:
        difference = 0
        for i in range(width):
            difference |= table[slot, i] ^ key[i]
        if difference == 0:
            break
        slot = (slot + 1) & mask
    return slot


@inlined
def store(table: Any, key: Any, width: int, entry: int) -> int:
    """Returns 1 if the key is new."""
    slot = slot_of(table, key, width)
    is_new = table[slot, width] == 0
    for i in range(width):
        table[slot, i] = key[i]
    table[slot, width] = entry
    return 1 if is_new else 0


@kernel
def copy_rows(old: Any, new: Any, first: int, last: int) -> None:
    width = old.shape[1] - 1
    for slot in range(first, last):
        if old[slot, width] != 0:
            store(new, old[slot], width, old[slot, width])
