"""The program's CSV files and HTML reports, read back."""
from __future__ import annotations

import html
from pathlib import Path
from typing import Iterable

import pandas as pd

TEXT_COLUMNS = ("dataset", "method", "metric", "test", "a", "b", "status", "reason", "params", "facts", "condition",
                "class", "segment", "feature")


def read_csv(file: Path, texts: Iterable[str] = TEXT_COLUMNS) -> pd.DataFrame:
    """A method named 1 or NA keeps its name. No file gives no rows."""
    if not file.exists():
        return pd.DataFrame()
    return pd.read_csv(file, dtype=dict.fromkeys(texts, str), keep_default_na=False, na_values=["", "nan"],
                       float_precision="round_trip")


class Pages:
    """It prints as the program did, and in a notebook it shows the report."""

    def __init__(self, folder: Path, printed: str) -> None:
        self._printed = printed
        self._page = (folder / "report.html").read_text(encoding="utf-8")

    def __repr__(self) -> str:
        return self._printed.rstrip()

    def _repr_html_(self) -> str:
        """In a frame, the report's styles leave the notebook alone. The base keeps its links inside."""
        page = self._page.replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (f'<iframe title="Skewbench report" sandbox srcdoc="{html.escape(page)}" '
                'style="width: 100%; height: 44rem; border: 0"></iframe>')


class Evaluation(Pages):
    """The outcome of `Model.evaluate`. `metrics` and `drift` are the two CSV files, as data frames."""

    def __init__(self, folder: Path, printed: str) -> None:
        super().__init__(folder, printed)
        self.metrics, self.drift = read_csv(folder / "metrics.csv"), read_csv(folder / "drift.csv")
