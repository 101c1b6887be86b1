"""The notebook runs as written, and an install's pages link to what is there."""
import re
import subprocess
from pathlib import Path

import pytest

import package  # noqa: F401 (sets PYTHONPATH)
from support import BUILD, SOURCE


def test_the_notebook_runs_and_shows_its_report(monkeypatch, tmp_path):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    for name in "IPYTHONDIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR":
        monkeypatch.setenv(name, str(tmp_path / name))
    notebook = nbformat.read(SOURCE / "docs/examples/tour.ipynb", 4)
    nbclient.NotebookClient(notebook, timeout=300, startup_timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    pages = [output.get("data", {}).get("text/html", "") for output in outputs]
    assert any(page.startswith("<iframe") and "jitter+svm" in page for page in pages)
    told = "".join(output.get("text", "") for output in outputs)
    assert "18 cells" in told and "Warning" not in told and "\x1b" not in told


def test_every_link_of_the_installed_manual_leads_to_a_file():
    subprocess.run(["cmake", "--install", BUILD, "--prefix", "prefix"], check=True, capture_output=True)
    manual = Path("prefix/share/doc/skewbench")
    prose = {page: re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8")) for page in manual.rglob("*.md")}
    links = [(page, link) for page, text in prose.items() for link in re.findall(r"\]\((?!\w+:)([^)#\s]+)", text)]
    assert len(links) > 50 and not [(page, link) for page, link in links if not (page.parent / link).exists()]
    assert not list(Path("prefix").rglob("_native*"))
