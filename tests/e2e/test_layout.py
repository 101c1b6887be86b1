"""The floors of docs/architecture.md."""
import re

from support import SOURCE

FRAMEWORK = SOURCE / "framework"
FLOORS = [{"core"}, {"process", "formats", "stats", "store", "render"}, {"host", "data", "tuning"},
          {"pipeline", "analysis"}, {"study", "report", "effects", "onnx"}, {"run"}, {"jobs"}, {"cli", "python"}]
HOST = set().union(*FLOORS)


def includes(folder):
    """Each source file below the folder, with each header that it includes."""
    for file in folder.rglob("*.[ch]*"):
        if file.suffix in (".c", ".h", ".cpp", ".hpp"):
            for header in re.findall(r'#include ["<]([\w/.-]+)', file.read_text()):
                yield file, header


def test_the_host_includes_only_lower_floors():
    for height, floor in enumerate(FLOORS):
        for name in floor:
            forbidden = set().union(*FLOORS[height:]) - {name}
            assert not [(file, used) for file, used in includes(FRAMEWORK / name) if used.split("/")[0] in forbidden]


def test_of_the_sdk_the_host_includes_only_the_c_header():
    assert {used for name in HOST for _, used in includes(FRAMEWORK / name) if used.startswith("skewbench/")} == {
        "skewbench/abi.h"}


def test_plugins_include_nothing_of_the_host():
    for folder in (SOURCE / "plugins", FRAMEWORK / "sdk"):
        found = list(includes(folder))
        assert found and not [(file, used) for file, used in found if used.split("/")[0] in HOST]


def test_every_folder_has_a_floor_and_is_in_the_manual():
    folders = {folder.name for folder in FRAMEWORK.iterdir() if folder.is_dir()}
    assert folders - HOST == {"sdk", "cmake"}
    assert set(re.findall(r"\| `framework/(\w+)`", (SOURCE / "docs/architecture.md").read_text())) == folders
