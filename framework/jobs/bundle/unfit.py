"""Usage: unfit.py PICKLE FOLDER. Writes the pickled estimator to descriptor 3, without what it has learnt."""
from __future__ import annotations

import importlib
import importlib.util
import os
import pickle
import sys
from pathlib import Path
from typing import Any


def unfitted(method: Any) -> Any:
    """What a study makes of it too."""
    if isinstance(method, type):
        return method
    if hasattr(method, "get_params") and "sklearn" in sys.modules:
        try:
            return importlib.import_module("sklearn.base").clone(method)
        except RuntimeError:
            pass  # its constructor changes a parameter
    learnt = [name for name in getattr(method, "__dict__", {}) if name.endswith("_") and not name.endswith("__")]
    if learnt:
        sys.exit(f"{type(method).__name__} has been fitted, as {learnt[0]} shows, and cannot be cloned.")
    return method


def main(path: Path, folder: str) -> None:
    sys.path[:0] = [folder, str(path.parent)]
    reader = importlib.import_module("joblib") if importlib.util.find_spec("joblib") else pickle
    writer = importlib.import_module("cloudpickle") if importlib.util.find_spec("cloudpickle") else pickle
    with path.open("rb") as source, os.fdopen(3, "wb") as target:
        writer.dump(unfitted(reader.load(source)), target)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
