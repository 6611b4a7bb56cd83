"""Show the chain VC ≤ opt ≤ mistakes of halving ≤ lg |H|, each link with its witness."""

import argparse
import math

from adversary.cli.certificate_option import add_certificate, save_if_asked
from adversary.cli.class_option import add_class, class_from
from adversary.cli.options import add_common, budget_from, number
from adversary.cli.output import bracket_of, print_json, print_tree, status_of, tell, value_of
from adversary.cli.picture_options import add_pictures, check_drawable, save_tree
from adversary.cli.progress import watching
from complexity import Budget, Result, families, halving_mistakes, natarajan_dimension, opt, vc_dimension
from complexity.budget import Meter
from complexity.classes.labels import labels_of
from complexity.common.writing import as_text
from complexity.dimensions.halving import checked_tie

NAME = "dimensions"
EXAMPLE = "karate"

SECONDS_FOR_HALVING = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_class(parser)
    parser.add_argument(
        "--tie", type=number, metavar="LABEL", help="where halving's ties go; default: the lowest label"
    )
    add_certificate(parser)
    add_pictures(parser, draw="a shattered tree")
    add_common(parser)


def run(options: argparse.Namespace) -> int:
    H, meter = class_from(options), Meter(budget_from(options))
    checked_tie(H, options.tie)
    check_drawable(options, labels_of(H))
    first = "vc" if len(H.values) <= 2 else "natarajan"
    links: dict[str, Result] = {}

    def add(name: str, result: Result) -> None:
        links[name] = result
        if not options.json:
            print(result, flush=True)

    with meter.paused():
        # Compiles both kernels now, so that this takes nothing from the links' shares of the time.
        vc_dimension(families.thresholds(1))
        opt(families.thresholds(1))
    with watching() as progress:
        shattered = (vc_dimension if first == "vc" else natarajan_dimension)(
            H, budget=meter.rest(1 / 3), progress=progress
        )
    add(first, shattered)
    with watching() as progress:
        optimum = opt(H, budget=meter.rest(2 / 3), progress=progress)
    add("opt", optimum)
    # Rounds that halving gets right make this by far the hardest link, and it must not hold up the others.
    budget = meter.rest() if meter.is_timed else Budget(seconds=SECONDS_FOR_HALVING)
    with watching() as progress:
        halving = halving_mistakes(H, tie=options.tie, budget=budget, progress=progress)
    add("halving", halving)
    if not halving.exact and not meter.is_timed:
        tell(f"The search for halving stopped after {SECONDS_FOR_HALVING} s. Give --seconds for a longer one.")

    size = len(H.distinct_indices)
    lg_size = size.bit_length() - 1 if size.bit_count() == 1 else math.log2(size)
    if options.json:
        values = {"vc": None} | {name: value_of(link) for name, link in links.items()}
        witnesses = {"shattered": shattered.points, "halving_xs": halving.xs, "halving_ys": halving.ys}
        brackets = {name: bracket_of(link) for name, link in links.items()}
        print_json(options, {**values, "log2_size": lg_size, "brackets": brackets, **witnesses})
    else:
        titles = {"vc": "VC", "natarajan": "Natarajan"}
        chain = [f"{titles.get(name, name)} {_span(link)}" for name, link in links.items()]
        print(f"\n{' ≤ '.join(chain)} ≤ lg {size} = {as_text(lg_size)}")
        if optimum.tree and optimum.tree.depth:
            print("\nA shattered tree:")
            print_tree(optimum)
    save_if_asked(options, shattered, optimum)
    save_tree(options, optimum)
    return status_of(*links.values())


def _span(link: Result) -> str:
    return str(link.lower) if link.exact else f"[{link.lower}, {link.upper}]"
