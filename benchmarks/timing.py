"""Timing, and tables in Markdown."""

import time


def timed(call, repeats=1):
    """What the call returns, and its least wall time in seconds."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        outcome = call()
        times.append(time.perf_counter() - began)
    return outcome, min(times)


def print_header(*titles):
    print_row(*titles)
    print_row(*["---"] * len(titles))


def print_row(*cells):
    print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
