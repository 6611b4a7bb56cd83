import base64
import io
import math
import subprocess
import sys
from fractions import Fraction

import pytest

from adversary import audit
from adversary.statistical.estimates import Estimate
from complexity import (
    FunctionClass,
    Result,
    check_achievable,
    families,
    halving_mistakes,
    mistake_game,
    opt,
    plot_values,
    sequential_rademacher,
)
from learners import Halving
from tests.support.pictures import curves_of, rows_of, view_of


def marks_at(figure, x):
    lines = [line for line in figure.axes[0].lines if line.get_xydata()[:, 0].tolist() == [x]]
    return [(line.get_marker(), line.get_xydata()[0, 1]) for line in lines]


def test_values_are_plotted_in_order_of_horizon():
    results = {n: sequential_rademacher(families.thresholds(7), n) for n in (5, 1, 3)}
    curves = curves_of(plot_values({"value": results, "half": {n: Fraction(n, 2) for n in results}}))
    assert list(curves["value"].items()) == [(1, 1), (3, 3), (5, 3.5)] and curves["half"] == {1: 0.5, 3: 1.5, 5: 2.5}


@pytest.mark.parametrize(
    "result", [Result("r", 2, 7), Result("r", 2, 3, width=1), Estimate("r", [0, 1], (0.4, 0.6), 0.95)], ids=str
)
def test_an_open_bracket_is_a_bar_in_a_gap_of_the_line(result):
    figure = plot_values({"a": {1: Result("r", 1, 1), 2: result, 3: Result("r", 4, 4)}})
    line, (bottom, top) = figure.axes[0].lines[0], figure.axes[0].get_ylim()
    assert math.isnan(line.get_ydata()[1]) and line.get_markevery() == [0, 2]
    assert marks_at(figure, 2) == [("_", result.lower), ("_", result.upper)]
    assert bottom < result.lower and result.upper < top
    assert figure.legends[0].get_texts()[-1].get_text() == "open bracket"


def test_infinite_ends_are_arrows_at_the_edge():
    figure = plot_values({"a": {1: Result("r", 5, math.inf), 2: Result("r", -math.inf, math.inf), 3: -math.inf}})
    (left, right), (bottom, top) = figure.axes[0].get_xlim(), figure.axes[0].get_ylim()
    assert curves_of(figure) == {"a": {}} and bottom < 5 < top and left < 1 and right > 3
    assert marks_at(figure, 1) == [("_", 5), ("^", top)] and marks_at(figure, 2) == [("v", bottom), ("^", top)]
    assert set(marks_at(figure, 3)) == {("v", bottom)}


def test_a_lone_number_is_visible():
    assert plot_values({"a": {1: 2}}).axes[0].lines[0].get_markevery() == [0]


def test_curves_differ_without_their_colours():
    lines = plot_values({str(k): {1: Result("r", k, k)} for k in range(12)}).axes[0].lines
    assert len({(line.get_linestyle(), line.get_marker()) for line in lines}) == 12


def test_names_stay_text_in_a_plot():
    name = "_$\\nosuch$"
    figure = plot_values({name: {1: 1, 2: 2}}, xlabel=name, ylabel=name)
    figure.savefig(picture := io.BytesIO(), format="svg")
    assert list(curves_of(figure)) == [name] and picture.getvalue().count(name.encode()) == 3


def test_plotting_leaves_no_global_state():
    program = (
        "import sys, matplotlib, complexity; before = repr(dict.items(matplotlib.rcParams));"
        "assert complexity.plot_values({'a': {1: 1}})._repr_png_().startswith(b'\\x89PNG');"
        "print('matplotlib.pyplot' in sys.modules, before == repr(dict.items(matplotlib.rcParams)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False True\n"


@pytest.mark.parametrize(
    ("curves", "error", "message"),
    [
        ({1: Result("r", 1, 1)}, TypeError, "give each curve a name"),
        ({"a": {}}, ValueError, "each curve a value"),
        ({"a": {"x": 1}}, TypeError, "A horizon of 'a'"),
        ({"a": {1: None}}, TypeError, "The value of 'a' at 1"),
        ({"a": {1: math.nan}}, ValueError, "NaN"),
    ],
)
def test_bad_curves(curves, error, message):
    with pytest.raises(error, match=message):
        plot_values(curves)


def test_a_missing_extra_names_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ModuleNotFoundError, match=r'pip install "\.\[plot\]"'):
        plot_values({"a": {1: 1}})


def test_a_view_is_the_sentence_and_the_witness():
    H = FunctionClass([[0], [1]], points=["<i>$x$ & y"])
    result = opt(H)
    view = view_of(result)
    assert view.find("p").text == str(result) and "mathjax_ignore" in view.get("class")
    assert base64.b64decode(view.find("img").get("src").partition(",")[2]).decode() == result.tree._repr_svg_()
    assert rows_of(halving_mistakes(H)) == [["round", "x", "y"], ["1", "<i>$x$ & y", "1"]]


def test_the_test_of_a_violated_audit_keeps_its_lines():
    H = FunctionClass([[0], [1]], points=["<i>$x$ & y"])
    result = audit(mistake_game(H, 1), Halving(H), 0)
    sentence, code = view_of(result)[:2]
    assert code.tag == "pre" and f"{sentence.text}\n\n{code.text}" == str(result)
    assert view_of(opt(H)).find("pre") is None


def test_only_a_refutation_shows_a_tree():
    game = mistake_game(families.thresholds(3), 2)
    assert view_of(check_achievable(game, 0)).find("img") is not None
    assert view_of(check_achievable(game, 2)).find("img") is None
    assert "in [1, 2]" in view_of(Result("r", 1, 2)).find("p").text
