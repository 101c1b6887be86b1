"""From what a plugin declares to the source of its class.

The build runs this file to write methods.py: _declarations.py PROGRAM OUTPUT. A user's plugin gets its class from the
same source when it is asked for.
"""
from __future__ import annotations

import json
import keyword
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

Declaration = dict[str, Any]  # one method of `skewbench list --json`

# Any other word of a method's name is capitalised.
SPELLINGS = {word.lower(): word for word in (
    "ADASYN AdaBoost AUC CS ENN IPF KMeans KNN LibSVM LOO MDO MWMOTE NC NCR OFS PDFOS ProWSyn PSO RUSBoost SMOTE "
    "SMOTEBoost SOUP SVM WLSE XGBoost"
).split()}

TYPES = {"real": "float", "integer": "int", "flag": "bool", "text": "str", "rate": "str"}

IMPORTS = '''from __future__ import annotations

from typing import Any, Sequence

from skewbench._classifier import Classifier, WeightedClassifier
from skewbench._estimator import Plugin, Seed
from skewbench._sampler import Sampler
'''


class Keyword(NamedTuple):
    name: str
    type: str
    default: Any
    help: str


CATEGORICAL = Keyword("categorical", "Sequence[str | int] | None", None,
                      "Numeric columns that are categories, by name or by position from 0. A frame's other columns "
                      "are categories already.")
WEIGHT = Keyword("weight", "float | str", 1.0,
                 'The weight of a positive row, or "balanced" for classes of equal weight.')
DECOMPOSE = Keyword("decompose", "str | None", None,
                    'With more than two classes: "ovr" fits each against the rest, and "ovo" each pair. By default a '
                    "method that can takes them all at once, and any other is fitted as by ovr.")
THREADS = Keyword("n_jobs", "int | None", None, "Threads, with -1 for one a core. No result depends on it.")
POSITIVE = Keyword("positive", "Any", None, "The positive one of two classes. By default the rarer, or else the last.")
SEED = Keyword("random_state", "Seed", None, "The seed, where the method draws at random.")

TAKEN = {"self", "fit", "fit_resample", "predict", "score", "outputs", "sampling_strategy",
         *(shared.name for shared in (CATEGORICAL, DECOMPOSE, WEIGHT, THREADS, POSITIVE, SEED))}


def discover(program: Path) -> tuple[list[Declaration], list[str]]:
    """The methods that the program finds, and its messages about the libraries that it left out."""
    done = subprocess.run([program, "list", "--json"], capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode != 0:
        raise RuntimeError(f"{program} cannot list its methods: {done.stderr.strip()}")
    return json.loads(done.stdout), done.stderr.splitlines()


def is_bridge(method: Declaration) -> bool:
    """Whether it stands for methods in another language, which a parameter of its own name picks."""
    return "further parameters" in method["abilities"] and any(
        parameter["name"] == method["name"] for parameter in method["parameters"])


def class_name(name: str) -> str:
    words = "".join(SPELLINGS.get(word, word.capitalize()) for word in re.findall("[a-z0-9]+", name.lower()))
    return words if words.isidentifier() and not keyword.iskeyword(words) else f"Method{words}"


def keyword_name(name: str) -> str:
    word = re.sub("[^A-Za-z0-9]+", "_", name).strip("_")
    word = word if word.isidentifier() else f"p{word}"
    return f"{word}_" if keyword.iskeyword(word) or word in TAKEN else word


def own_keyword(parameter: dict[str, Any]) -> Keyword:
    kind, default = TYPES[parameter["type"]], parameter["default"]
    if default is not None and kind != "str":
        default = default == "true" if kind == "bool" else int(float(default)) if kind == "int" else float(default)
    return Keyword(keyword_name(parameter["name"]), kind if default is not None else f"{kind} | None", default,
                   f"{parameter['help']}. Give {parameter['accepts']}.")


def docstring(method: Declaration, keywords: list[Keyword]) -> str:
    lines = [f"{method['summary']}.", "", "Parameters", "----------"]
    for word in keywords:
        lines += [f"{word.name} : {word.type}, default={word.default!r}",
                  *textwrap.wrap(word.help, 100, initial_indent="    ", subsequent_indent="    ")]
    if method["citation"]:
        lines += ["", "References", "----------", method["citation"]]
    return "\n".join(lines)


def class_source(method: Declaration, name: str) -> str:
    """All of the plugin's own text enters as a literal or as a cleaned identifier."""
    abilities, is_sampler = method["abilities"], method["kind"] == "sampler"
    own = [parameter for parameter in method["parameters"] if parameter["type"] is not None]
    keywords = [*map(own_keyword, own), CATEGORICAL if is_sampler else DECOMPOSE, *[WEIGHT] * ("weights" in abilities),
                *[THREADS] * ("threads" in abilities), POSITIVE, SEED]
    base = "Sampler" if is_sampler else "WeightedClassifier" if "weights" in abilities else "Classifier"
    parameters = {word.name: (parameter["name"], word.default) for parameter, word in zip(own, keywords)}
    plugin = (method["kind"], method["name"], method["library"], parameters, abilities, method["outputs"])
    return "\n".join([
        f"class {name}({base}):",
        f"    {docstring(method, keywords)!r}",
        "",
        f"    _plugin = Plugin{plugin!r}",
        "",
        "    def __init__(self, *,",
        *(f"                 {word.name}: {word.type} = {word.default!r}," for word in keywords),
        "                 ) -> None:",
        *(f"        self.{word.name} = {word.name}" for word in keywords),
        ""])


def module_source(methods: list[Declaration]) -> str:
    """A shipped method's library is named without its folder, so that the package can be moved."""
    classes = {class_name(method["name"]): {**method, "library": Path(method["library"]).name}
               for method in methods if not is_bridge(method)}
    return "\n\n".join(['"""A class for each shipped method. The build writes this file from their declarations."""\n'
                        f"{IMPORTS}\n__all__ = {list(classes)!r}\n",
                        *(class_source(method, name) for name, method in classes.items())])


if __name__ == "__main__":
    shipped, problems = discover(Path(sys.argv[1]))
    if problems:
        sys.exit("\n".join(problems))
    Path(sys.argv[2]).write_text(module_source(shipped), encoding="utf-8")
