"""matplotlib, without pyplot and its global state. Import this on first use, after `require_matplotlib`."""

import io

from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from trees.pictures.scene import Scene

AS_TEXT = {"parse_math": False, "usetex": False}
_POINTS_PER_INCH = 72


class NotebookFigure(Figure):
    """Jupyter shows a plain Figure only after pyplot has chosen a backend."""

    def _repr_png_(self) -> bytes:
        return rendered(self, ".png", dpi=110)


def rendered(figure: Figure, suffix: str, *, dpi: int = 200) -> bytes:
    figure.savefig(buffer := io.BytesIO(), format=suffix.removeprefix("."), dpi=dpi)
    return buffer.getvalue()


def as_figure(scene: Scene) -> Figure:
    size = (scene.width / _POINTS_PER_INCH, scene.height / _POINTS_PER_INCH)
    figure = Figure(figsize=size, facecolor="white")
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, scene.width), ylim=(scene.height, 0))
    axes.set_axis_off()
    for edge in scene.edges:
        xs, ys = zip(edge.start, edge.end, strict=True)
        axes.plot(xs, ys, color="black", linewidth=0.7, linestyle=":" if edge.is_cut else "-", zorder=0)
    for label in scene.labels:
        frame = "black" if label.is_framed else "none"
        shape = (label.corner, label.width, label.height, "round,pad=0,rounding_size=3")
        axes.add_patch(FancyBboxPatch(*shape, facecolor="white", edgecolor=frame, linewidth=0.7))
        for y, line in label.baselines():
            text = axes.text(label.x, y, line, size=label.size, family="monospace", color="black", ha="center")
            text.update(AS_TEXT)
    return figure
