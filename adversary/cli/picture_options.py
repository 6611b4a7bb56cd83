"""The --draw and --plot options. A file name is checked as it is parsed, and a picture is saved after the answer."""

import argparse
import functools
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from adversary import Transcript, plot_loss
from adversary.cli.game_option import game_from
from adversary.cli.options import budget_from
from adversary.cli.output import tell
from adversary.cli.phi_option import phi_from
from adversary.cli.progress import watching
from complexity import (
    FunctionClass,
    Result,
    Undecided,
    check_achievable,
    plot_values,
    sequential_rademacher,
    statistical_rademacher,
)
from complexity.budget import Meter
from complexity.games.game import Game, size_of
from trees.pictures.files import checked_plot_path, checked_tree_path, write

MOST_HORIZONS = 32
_NO_TREE = "--draw has no tree to save: only a game with two labels has one. Leave --draw out."


def add_pictures(parser: argparse.ArgumentParser, *, draw: str = "", plot: str = "") -> None:
    """`draw` and `plot` say what the command's pictures show, where it has them."""
    for flag, shown, check, formats in (
        ("--draw", draw, checked_tree_path, ".svg, .png, .pdf or TikZ (.tex)"),
        ("--plot", plot, checked_plot_path, ".svg, .png or .pdf"),
    ):
        if shown:
            file = functools.partial(_file, check)
            parser.add_argument(flag, type=file, metavar="FILE", help=f"save {shown}, as {formats}")


def refuse_impossible_pictures(options: argparse.Namespace, game: Game) -> None:
    if options.draw and size_of(game.labels) != 2:
        raise ValueError(_NO_TREE)
    if options.plot and game.n is None:
        raise ValueError("--plot shows the horizons up to n. Give -n.")


def save_tree(options: argparse.Namespace, result: Any) -> None:
    if not options.draw:
        return
    if result.tree is None and result.lower != result.upper:
        raise Undecided("--draw has no tree to save: none was found before the search ended.")
    if result.tree is None:
        raise ValueError(_NO_TREE)
    result.tree.draw(options.draw)
    if result.lower != result.upper:
        tell("The tree drawn is the best that was found, and may not be the best there is.")


def save_rademacher(options: argparse.Namespace, F: FunctionClass, result: Result) -> None:
    if options.plot:
        compute = statistical_rademacher if options.statistical else sequential_rademacher
        results = _by_horizon(options, result, functools.partial(compute, F, width=options.width))
        kind = "statistical" if options.statistical else "sequential"
        _save_plot(options.plot, plot_values({kind: results}, ylabel="Rademacher complexity"))
    save_tree(options, result)


def save_check(options: argparse.Namespace, F: FunctionClass, result: Result) -> None:
    def check(n: int, **limits: Any) -> Result:
        game, phi = game_from(options, F, n), phi_from(argparse.Namespace(**vars(options) | {"n": n}), F)
        return check_achievable(game, phi, randomized=options.randomized, anytime=options.anytime, **limits)

    if options.plot:
        results = _by_horizon(options, result, check)
        curves: dict[str, Any] = {"slack of Φ": results, "achievable from 0 up": dict.fromkeys(results, 0)}
        _save_plot(options.plot, plot_values(curves, ylabel="slack"))
    save_tree(options, result)


def save_play(options: argparse.Namespace, learner: Any, transcript: Transcript) -> None:
    if not options.plot:
        return
    try:
        if not callable(getattr(learner, "bound", None)):
            raise ValueError("The learner has no method bound().")
        figure = plot_loss(transcript, phi=learner.bound())
    except ValueError as error:
        tell(f"The plot shows no bound. {error}")
        figure = plot_loss(transcript)
    _save_plot(options.plot, figure)


def _by_horizon(options: argparse.Namespace, result: Result, solve: Callable[..., Result]) -> dict[int, Result]:
    """Solves the shorter games, which share one more budget between them."""
    sys.stdout.flush()
    results, meter = {options.n: result}, Meter(budget_from(options))
    step = math.ceil(options.n / MOST_HORIZONS) or 1
    horizons = sorted(range(options.n - step, 0, -step))
    for done, n in enumerate(horizons):
        with watching() as progress:
            results[n] = solve(n, budget=meter.rest(1 / (len(horizons) - done)), progress=progress)
    return results


def _save_plot(file: Path, figure: Any) -> None:
    from trees.pictures.figures import rendered

    write(file, rendered(figure, file.suffix.lower()))


def _file(check: Callable[[str], Path], text: str) -> Path:
    try:
        return check(text)
    except (ValueError, ModuleNotFoundError) as error:
        raise argparse.ArgumentTypeError(str(error)) from None
