"""Options that several commands take: numbers, the budget, the game and Φ."""

import argparse
from collections.abc import Callable
from typing import Any

from adversary.cli.user_files import is_reference, load_reference
from complexity import Budget, FunctionClass, betting_game, hedge_game, mistake_game, prediction_game
from complexity.classes.advice import Experts
from complexity.common.numbers import Number, parse_number
from complexity.common.wording import brief
from complexity.games.game import Game
from complexity.games.losses.names import LOSSES
from complexity.phi.formulas import Formula
from complexity.phi.written import WrittenPhi

VARIABLES = ("best", "n", "N", "t", "c")
_OWNERS = {"loss": ("prediction",), "labels": ("prediction", "hedge"), "max_bet": ("betting",), "errors": ("mistake",)}


def number(text: str) -> Number:
    if (value := parse_number(text)) is None:
        raise argparse.ArgumentTypeError(f"must be a number such as 2, 0.5 or 1/3, not {brief(text)}")
    return value


def count(text: str) -> int:
    if not isinstance(value := parse_number(text), int) or value < 0:
        raise argparse.ArgumentTypeError(f"must be a whole number of at least 0, not {brief(text)}")
    return value


def numbers(text: str) -> tuple[Number, ...]:
    return tuple(map(number, text.split(",")))


def add_common(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seconds", type=number, help="stop after this long, with a true bracket")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def budget_from(options: argparse.Namespace) -> Budget:
    return Budget(seconds=options.seconds)


def add_game(
    parser: argparse.ArgumentParser, *, rounds: str | None = "the rounds; a mistake game may leave it out"
) -> None:
    if rounds:
        parser.add_argument("-n", type=count, help=rounds)
    group = parser.add_argument_group("the game")
    games = ("betting", "prediction", "mistake", "hedge")
    group.add_argument("--game", choices=games, default="prediction", help="default: prediction; hedge takes experts:N")
    group.add_argument("--loss", choices=LOSSES, help="for prediction; default: zero_one")
    group.add_argument(
        "--labels", type=numbers, metavar="A,B,…", help="what the adversary chooses from; Hedge's losses"
    )
    group.add_argument("--max-bet", type=number, metavar="B", help="for betting; default: no limit")
    group.add_argument("--errors", type=count, metavar="K", help="for mistake: how often the target may err")
    group.add_argument("--each-once", action="store_true", help="the adversary shows no point twice")


def game_from(options: argparse.Namespace, F: FunctionClass, n: int | None) -> Game:
    for name, owners in _OWNERS.items():
        if getattr(options, name) is not None and options.game not in owners:
            raise ValueError(f"--{name.replace('_', '-')} belongs to --game {owners[0]}, not to --game {options.game}.")
    if options.game == "mistake":
        game = mistake_game(F, n, errors=options.errors or 0)
    elif n is None:
        raise ValueError(f"A {options.game} game needs its number of rounds. Give -n.")
    elif options.game == "betting":
        game = betting_game(F, n, max_bet=options.max_bet)
    elif options.game == "prediction":
        game = prediction_game(F, n, loss=options.loss or "zero_one", labels=options.labels)
    elif isinstance(F, Experts):
        game = hedge_game(len(F), n, losses=options.labels or (0, 1))
    else:
        raise ValueError("--game hedge has experts and no class. Give experts:N in place of the class.")
    return game.each_once() if options.each_once else game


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


def add_randomized(parser: argparse.ArgumentParser, *, default: bool | None = True, help_default: str = "yes") -> None:
    parser.add_argument(
        "--randomized",
        action=argparse.BooleanOptionalAction,
        default=default,
        help=f"whether the minimax learner may predict probabilities of labels; default: {help_default}",
    )


def phi_from(options: argparse.Namespace, F: FunctionClass) -> Any:
    if is_reference(options.phi):
        return load_reference(options.phi)
    return phi_family(options.phi, F)(options.n, options.c)


def phi_family(text: str, F: FunctionClass) -> Callable[[int | None, Number | None], Any]:
    """The formula's Φ for each n and c."""
    names = Formula(text, VARIABLES).names

    def phi(n: int | None, c: Number | None) -> Any:
        for name, value in (("c", c), ("n", n)):
            if value is None and name in names:
                raise ValueError(f"The formula {brief(text)} uses {name}, which has no value here. Give -{name}.")
        return WrittenPhi(text, c).as_form(n, len(F))

    return phi
