"""The floors of docs/architecture.md."""
import re

from support import SOURCE

FLOORS = [{"core", "abi"}, {"host", "data", "store", "stats"}, {"study", "pipeline", "report"}, {"run"}, {"cli"}]
HOST = set().union(*FLOORS)


def includes(folder):
    """Each source file below the folder, with the framework folder of each header that it includes."""
    for file in folder.rglob("*.[ch]*"):
        if file.suffix in (".c", ".h", ".cpp", ".hpp") and "templates" not in file.parts:
            for header in re.findall(r'#include ["<]([\w/]+)', file.read_text()):
                yield file, header.removeprefix("skewbench/").split("/")[0]


def test_the_host_includes_only_lower_floors():
    for height, floor in enumerate(FLOORS):
        for name in floor:
            forbidden = set().union(*FLOORS[height:], {"sdk", "numerics"}) - {name}
            found = list(includes(SOURCE / "framework" / name))
            assert found and not [(file, used) for file, used in found if used in forbidden]


def test_plugins_include_nothing_of_the_host():
    for folder in ("plugins", "framework/sdk", "framework/numerics"):
        found = list(includes(SOURCE / folder))
        assert found and not [(file, used) for file, used in found if used in HOST - {"abi"}]
