"""The --phi option: a formula with its constant, or a user's file."""

import argparse
from collections.abc import Callable
from typing import Any

from adversary.cli.options import number
from adversary.cli.user_files import is_reference, load_reference
from complexity import FunctionClass
from complexity.common.numbers import Number
from complexity.common.wording import brief
from complexity.phi.formulas import Formula
from complexity.phi.written import WrittenPhi

VARIABLES = ("best", "n", "N", "t", "c")


def add_phi(parser: argparse.ArgumentParser, *, in_file: str = "a Φ") -> None:
    parser.add_argument(
        "--phi",
        required=True,
        help='the bound on total loss: a formula in best, n, N, t and c, such as "best + sqrt(n*log(N)/2)", '
        f"or file.py:name for {in_file}",
    )
    parser.add_argument("--anytime", action="store_true", help="Φ must hold after every round t")


def add_constant(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-c", type=number, help="the value of c in the formula")


def phi_from(options: argparse.Namespace, F: FunctionClass) -> Any:
    check_constant_is_used(options)
    if is_reference(options.phi):
        return load_reference(options.phi)
    return phi_family(options.phi, F)(options.n, options.c)


def check_constant_is_used(options: argparse.Namespace) -> None:
    if options.c is not None and (is_reference(options.phi) or "c" not in Formula(options.phi, VARIABLES).names):
        raise ValueError(f"-c is given, but {brief(options.phi)} has no c.")


def phi_family(text: str, F: FunctionClass) -> Callable[[int | None, Number | None], Any]:
    """The formula's Φ for each n and c."""
    names = Formula(text, VARIABLES).names

    def phi(n: int | None, c: Number | None) -> Any:
        for name, value in (("c", c), ("n", n)):
            if value is None and name in names:
                raise ValueError(f"The formula {brief(text)} uses {name}, which has no value here. Give -{name}.")
        return WrittenPhi(text, c).as_form(n, len(F))

    return phi
