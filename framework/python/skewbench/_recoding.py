"""Parameters that name a class by the user's own label. In a study, a method sees 1 for positive and 0 for negative."""
from __future__ import annotations

import copy
import inspect
from typing import Any, Callable, Mapping

from ._estimator import Estimator

KEYED_BY_LABEL = ("class_weight", "sampling_strategy")

Classes = Callable[[], tuple[str, ...]]  # as the program spells them; of two, the positive one last


def is_label(value: Any, text: str) -> bool:
    try:
        return str(value) == text or float(value) == float({"False": 0, "True": 1}.get(text, text))
    except (TypeError, ValueError):
        return False


def codes_of(name: str, labels: list[Any], classes: Classes) -> list[int]:
    """Where they are not the table's labels, 0 and 1 are taken to be the codes already."""
    if len(classes()) > 2:
        raise ValueError(f"{name} names a class, and among more than two a method's labels differ from fold to fold. "
                         'Give a rule in its place, such as "balanced" or "auto".')
    found = [code for label in labels for code, text in enumerate(classes()) if is_label(label, text)]
    if len(found) == len(labels):
        return found
    if set(labels) <= {0, 1}:
        return labels
    negative, positive = classes()
    raise ValueError(f'{name} names {labels}, but the classes are "{positive}" and "{negative}". Use those.')


def recoded(value: Any, classes: Classes, name: str = "") -> Any:
    """The methods, with copies in place of whatever has to change. `name` is the parameter that holds `value`."""
    if isinstance(value, Mapping) and str(name).endswith(KEYED_BY_LABEL):
        return dict(zip(codes_of(name, list(value), classes), value.values()))
    if isinstance(value, Mapping):
        items = {key: recoded(item, classes, key) for key, item in value.items()}
        return value if all(items[key] is value[key] for key in value) else items
    if type(value) in (list, tuple):
        members = [recoded(item, classes, name) for item in value]
        return value if all(new is old for new, old in zip(members, value)) else type(value)(members)
    if not hasattr(value, "get_params") or inspect.isclass(value):
        return value

    given = value.get_params(deep=False)
    changes = {key: item for key, item in recoded(given, classes).items() if item is not given[key]}
    if isinstance(value, Estimator):
        for key in "categorical", "positive":
            setting = given.get(key)
            if setting is not None and (key == "categorical" or codes_of(key, [setting], classes) != [1]):
                raise ValueError(f"{value._plugin.name}: give {key}={setting!r} to compare, and not to the estimator.")
        if value.positive is not None:
            changes["positive"] = 1
    return copy.deepcopy(value).set_params(**changes) if changes else value
