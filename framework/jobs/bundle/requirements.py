"""Prints a requirements file for pip, from fingerprints such as "Python 3.11.2, sklearn 1.2.1, source 5f3a...".

The versions are those of the run. This interpreter only says which distribution has each module.
"""
from __future__ import annotations

import sys
from importlib import metadata


def main() -> None:
    versions: dict[str, set[str]] = {}
    for item in ",".join(sys.argv[1:]).split(","):
        module, _, version = item.strip().partition(" ")
        if version and module != "source":
            versions.setdefault(module, set()).add(version)
    print("# For Python " + " or ".join(sorted(versions.pop("Python"))))

    distributions = metadata.packages_distributions() if sys.version_info >= (3, 10) else {}
    lines: dict[str, str] = {}
    for module, used in sorted(versions.items()):
        names = set(distributions.get(module, []))
        if len(names) == 1 and len(used) == 1:
            name = names.pop()
            lines.setdefault(name.lower(), f"{name}=={used.pop()}")
        else:
            lines[module.lower()] = f"# Not pinned: the module {module}, at {' and '.join(sorted(used))}"
    for _, line in sorted(lines.items()):
        print(line)


if __name__ == "__main__":
    main()
