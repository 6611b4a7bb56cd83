import itertools
import re
import sys
from fractions import Fraction
from functools import reduce
from xml.etree import ElementTree

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from trees import Tree
from trees.pictures.figures import as_figure
from trees.pictures.scene import scene_of

AWKWARD = ["$\\nosuch$", "<b>&amp;</b>", "a_b^c~{d}#%", "\\input{x}", '"it\'s"', "--,,<<!`", "[x]"]


def tree_of(names, depth):
    """The names in turn, level by level and from left to right."""
    return Tree.from_function(
        lambda signs: names[reduce(lambda i, s: 2 * i + 1 + (s > 0), signs, 0) % len(names)], depth
    )


def texts_of(svg):
    """Each text with its place, from the top down and from left to right."""
    texts = ElementTree.fromstring(svg).findall("{*}text")
    return sorted((float(text.get("y")), float(text.get("x")), text.text) for text in texts)


def test_each_point_is_drawn_under_its_signs():
    tree = Tree.from_function(lambda signs: "r" + "".join("ab"[s > 0] for s in signs), 3)
    rows = itertools.groupby(texts_of(tree._repr_svg_()), key=lambda text: text[0])
    assert [" ".join(text for _, _, text in row) for _, row in rows] == [
        "r",
        "-1 +1",
        "ra rb",
        "-1 +1 -1 +1",
        "raa rab rba rbb",
    ]


def test_edges_join_each_node_to_its_children():
    scene = scene_of(Tree.from_function(lambda signs: "r" + "".join("ab"[s > 0] for s in signs), 4)._unfolding, 4)
    names = {label.x: label.lines[0] for label in scene.labels if label.is_framed}
    joined = sorted((names[edge.start[0]], names[edge.end[0]]) for edge in scene.edges)
    assert joined == sorted((name[:-1], name) for name in names.values() if name != "r")


@pytest.mark.parametrize(("suffix", "dots"), [(".svg", "dasharray"), (".tex", "[dotted]")])
def test_a_deep_tree_is_cut_with_a_mark_and_read_no_further(tmp_path, suffix, dots):
    file, asked = tmp_path / f"tree{suffix}", []
    Tree.from_function(lambda signs: asked.append(signs), 2000).draw(file, levels=3)
    assert len(asked) == 7 and "1997 more levels not shown" in file.read_text() and file.read_text().count(dots) == 8
    Tree.constant("abc").draw(file, levels=3)
    assert "not shown" not in file.read_text() and dots not in file.read_text()


@pytest.mark.parametrize("names", [[0], ["W" * 16, "i", "a long name " * 30], ["x" * 200, "", "y"], AWKWARD])
@pytest.mark.parametrize("levels", [1, 4])
def test_labels_hold_their_text_and_never_meet(names, levels):
    scene = scene_of(tree_of(names, 9)._unfolding, levels)
    figure = as_figure(scene)
    FigureCanvasAgg(figure).draw()
    boxes = [box.get_window_extent() for box in figure.axes[0].patches]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    owners = [box for box, label in zip(boxes, scene.labels, strict=True) for _ in label.lines]
    for box, text in zip(owners, figure.axes[0].texts, strict=True):
        extent = text.get_window_extent()
        assert 0 <= box.x0 <= extent.x0 and extent.x1 <= box.x1 <= figure.bbox.x1


def test_names_stay_text_in_svg():
    assert set(AWKWARD) <= {text for _, _, text in texts_of(tree_of(AWKWARD, 3)._repr_svg_())}
    assert texts_of(Tree.constant(["\x00\x1b\ud800"])._repr_svg_())[0][2] == "'\\x00\\x1b\\ud800'"


@pytest.mark.parametrize("name", AWKWARD)
def test_names_stay_text_in_tikz(tmp_path, name):
    Tree.constant([name]).draw(file := tmp_path / "tree.tex")
    written = re.search(r"\) \{\{(.*)\}\};", file.read_text())[1]
    assert not re.search(r"[\\{}$&#^_%~]|--|,,", re.sub(r"\\symbol\{\d+\}|\\kern0pt\{\}", " ", written))
    assert re.sub(r"\\symbol\{(\d+)\}", lambda code: chr(int(code[1])), written.replace("\\kern0pt{}", "")) == name


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Φ(α)", r"\ensuremath{\Phi}(\ensuremath{\alpha})"),
        ("λςεΡ", r"\ensuremath{\lambda}\ensuremath{\varsigma}\ensuremath{\varepsilon}\ensuremath{\mathrm{P}}"),
        ("$x ≤ ∞_", r"\symbol{36}x \ensuremath{\leq} \ensuremath{\infty}\symbol{95}"),
        ("x₁⁻²", r"x\textsubscript{1}\textsuperscript{\ensuremath{-}}\textsuperscript{2}"),
        ("1–2", r"1\textrm{–}2"),
        ("é中άϙ", "é中άϙ"),
    ],
)
def test_greek_and_signs_become_macros_in_tikz(tmp_path, name, written):
    Tree.constant([name]).draw(file := tmp_path / "tree.tex")
    assert f" {{{{{written}}}}};" in file.read_text(encoding="utf-8")


def test_the_whole_greek_alphabet_is_ascii_in_tikz(tmp_path):
    Tree.constant(["αβγδεζηθικλμνξοπρστυφχψω", "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ"]).draw(file := tmp_path / "tree.tex")
    assert file.read_bytes().isascii() and not re.search(r"\\([lL]amda|[oO]micron|Alpha)", file.read_text())


def test_long_names_wrap_and_very_long_ones_keep_both_ends():
    def lines(point):
        return [text for _, _, text in texts_of(Tree.constant([point])._repr_svg_())]

    assert lines("water-project-cost-sharing") == ["water-project-", "cost-sharing"]
    long = lines("first " + "x" * 1000 + " last")
    assert len(long) == 5 and long[0].startswith("first") and long[2] == "[...]" and long[4].endswith("last")
    assert lines((Fraction(1, 2), -1)) == ["(1/2, -1)"]


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.tikz", b"\\begin{tikz")])
@pytest.mark.parametrize("depth", [0, 2])
def test_the_name_chooses_the_format(tmp_path, name, start, depth):
    tree_of(AWKWARD, depth).draw(str(tmp_path / name))
    assert (tmp_path / name).read_bytes().startswith(start)


def test_only_png_and_pdf_need_matplotlib(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    Tree.constant("ab").draw(tmp_path / "a.svg")
    with pytest.raises(ModuleNotFoundError, match=r'pip install "\.\[plot\]"'):
        Tree.constant("ab").draw(tmp_path / "a.png")
    assert [file.name for file in tmp_path.iterdir()] == ["a.svg"]


@pytest.mark.parametrize(
    ("name", "levels", "message"),
    [
        ("a.gif", 4, r"\.svg, \.tex"),
        ("nowhere/a.svg", 4, "no folder"),
        ("folder.svg", 4, "a folder"),
        ("a" * 300 + ".svg", 4, "Cannot write"),
        ("old.svg", 0, "from 1 to 7"),
        ("old.svg", 8, "from 1 to 7"),
        ("old.svg", 4, "broken"),
    ],
)
def test_a_refusal_loses_nothing(tmp_path, name, levels, message):
    def broken(signs):
        raise ValueError("broken")

    (tmp_path / "folder.svg").mkdir()
    (tmp_path / "old.svg").write_text("kept")
    with pytest.raises(ValueError, match=message):
        Tree.from_function(broken, 9).draw(tmp_path / name, levels=levels)
    assert (tmp_path / "old.svg").read_text() == "kept"
