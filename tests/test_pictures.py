"""The notebook, and the pictures of the examples."""

import runpy
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[1]
PICTURED = [file for file in sorted((ROOT / "examples").rglob("*.py")) if "Given a file name" in file.read_text()]


def test_the_notebook_runs_and_shows_a_view_in_each_cell(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells), "Clear the outputs, which would go stale."
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [[output.data for output in cell.outputs if output.output_type == "execute_result"] for cell in cells[1:]]
    kinds = [kind for (data,) in shown for kind in data if kind != "text/plain"]
    assert kinds == ["text/html", "image/svg+xml", "image/png", "text/html", "text/html", "text/html", "image/png"]
    assert "Unachievable" in shown[3][0]["text/html"]


@pytest.mark.parametrize("example", PICTURED, ids=lambda example: example.name)
def test_an_example_saves_its_picture(example, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", [example.name, str(tmp_path / "picture.svg")])
    runpy.run_path(str(example))
    assert "</svg>" in (tmp_path / "picture.svg").read_text()


def test_without_a_file_name_an_example_needs_no_matplotlib(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.setattr(sys, "argv", sys.argv[:1])
    runpy.run_path(str(ROOT / "examples" / "mistake_bounds" / "voting_rules.py"))
    assert "g(Z)" in capsys.readouterr().out and not list(tmp_path.iterdir())
