"""A transcript as a plot, and as a table in a notebook."""

from __future__ import annotations

import contextlib
import itertools
from typing import TYPE_CHECKING, Any

from complexity import plot_values
from complexity.common.numbers import Number
from complexity.common.wording import brief
from complexity.phi.forms import REGRET, as_form
from complexity.pictures.views import rounds_view, view

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from adversary.matches import Transcript


def plot_loss(transcript: Transcript, *, phi: Any = None) -> Figure:
    """A matplotlib figure of the learner's total loss after each round, beside the best row's and Φ so far."""
    from adversary.matches import Transcript

    if not isinstance(transcript, Transcript):
        raise TypeError(f"transcript must be what play returns, not {brief(transcript)}.")
    curves = {"learner": dict(enumerate(itertools.accumulate(transcript.losses, initial=0)))}
    if phi is not None:
        curves["bound Φ"] = _after_each_round(transcript, phi)
    if transcript.game.row_count is not None:
        curves["best in the class"] = {0: 0} | _after_each_round(transcript, REGRET)
    return plot_values(curves, xlabel="round", ylabel="total loss")


def transcript_view(transcript: Transcript) -> str:
    columns = {"x": transcript.xs, "prediction": transcript.predictions, "y": transcript.ys, "loss": transcript.losses}
    return view(str(transcript), rounds_view(columns))


def _after_each_round(transcript: Transcript, phi: Any) -> dict[int, Number]:
    fold, values = as_form(phi).fold(transcript.game), {}
    summary = fold.start
    for t, (x, y) in enumerate(zip(transcript.xs, transcript.ys, strict=True), 1):
        summary = fold.step(summary, x, y)
        # Φ need have no value on a sequence that is still short, as when it reads the last of n labels.
        with contextlib.suppress(ValueError, TypeError):
            values[t] = fold.finish(summary, t)
    return values | {len(transcript.xs): fold.finish(summary, len(transcript.xs))}
