"""A comparison: what it wrote, and the model of its best method."""
from __future__ import annotations

import html
import re
import shlex
import shutil
import weakref
from pathlib import Path
from typing import Any

from . import _folder, _program
from ._fit import fit_model
from ._model import Model, Texts
from ._pages import Pages, read_csv
from ._request import flag_words, given_flags


def read_verdict(markdown: str) -> str:
    """The section's sentences, up to its first table or figure."""
    section = re.search(r"^## Verdict\n(.*?)(?=^[#|!]|\Z)", markdown, re.MULTILINE | re.DOTALL)
    return html.unescape(re.sub(r"\\(.)", r"\1", section[1])).strip() if section else ""


def as_call(command: re.Match[str]) -> str:
    """A suggested `skewbench fit DIR --flag value ... -o MODEL`, as the call that does the same."""
    words = [part for word in shlex.split(command[0])[3:-2]
             for part in (word.split("=", 1) if word.startswith("--") else [word])]
    keywords = (f"{flag[2:].replace('-', '_')}={value if flag == '--threshold' else repr(value)}"
                for flag, value in zip(words[::2], words[1::2]))
    return f"  result.fit({', '.join(keywords)})"


def run(folder: Path, arguments: list[str], quiet: bool) -> _program.Ending:
    before = _folder.stamp(folder)
    ending = _program.run(["run", f"--output={folder}", *arguments], quiet)
    if ending.status not in (0, 1) or _folder.stamp(folder) == before:
        raise RuntimeError(f"skewbench ended with status {ending.status}: {ending.messages[-1]}")
    return ending


class Result(Pages):
    """The outcome of `compare`. It prints as the program's tables, and in a notebook it shows the report.

    Attributes
    ----------
    summary, folds, tests, classes : the CSV files, as data frames. `classes` has rows with more than two classes
    verdict : what the comparison shows, in words
    messages : the lines that the program wrote to standard error, its notices among them
    failed : whether some cells have no result
    folder : where all the files are
    """

    def __init__(self, files: Path, arguments: list[str], texts: Texts, quiet: bool) -> None:
        self.folder = folder = files.parent
        ending = run(folder, arguments, quiet)
        super().__init__(folder, re.sub(r"(?m)^  skewbench fit .*", as_call, ending.output))
        self.summary, self.folds, self.tests, self.classes = (
            read_csv(folder / f"{name}.csv") for name in ("summary", "folds", "tests", "classes"))
        self.verdict = read_verdict((folder / "tables.md").read_text(encoding="utf-8"))
        self.messages, self.failed = ending.messages, ending.status != 0
        self._arguments, self._texts, self._stamp = arguments, texts, _folder.stamp(folder)
        self._summary = (folder / "summary.csv").read_bytes()
        self._files = None
        if folder == Path(_folder.session_folder().name):  # where the next call replaces the tables that `fit` needs
            self._files = _folder.snapshot(files)
            weakref.finalize(self, shutil.rmtree, self._files, ignore_errors=True)

    def fit(self, method: str | None = None, *, quiet: bool = False, **flags: Any) -> Model:
        """The best method, or the one named, trained on all rows, as by `skewbench fit DIR` with these flags."""
        words = flag_words(given_flags({"method": method, **flags}))
        with _folder.holding(self.folder, undo=False) as files:
            if _folder.stamp(self.folder) != self._stamp:
                self._take_back(files)
            return fit_model([*words, "--", str(self.folder)], self._texts, quiet)

    def _take_back(self, files: Path) -> None:
        """Makes the folder hold this comparison again."""
        if self._files is not None and Path(self._files).exists():
            _folder.restore(files, self._files)
            run(self.folder, self._arguments, quiet=True)
        if (self.folder / "summary.csv").read_bytes() != self._summary:
            raise ValueError(f"{self.folder} no longer holds this comparison. Call compare again, and fit its result.")
        self._stamp = _folder.stamp(self.folder)
