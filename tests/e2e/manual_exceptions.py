"""Every way in which the tests depart from the commands that the manual shows, each with its reason.

Beside the table below, three things are stood in for:
- Catalogue sets that are not bundled, since tests download nothing. test_datasets.py downloads from loopback.
- sbatch, since the manual asks for more cores than a test has. test_slurm.py submits to a real Slurm.
- ONNX Runtime, which Debian lacks. test_export.py scores with it where it is installed.
"""
import csv
import random
import zipfile
from pathlib import Path

from support import SOURCE

WORDS = r"[^;&|>]*"  # the rest of one command, so that a pattern never hides a second

# A pattern for a whole command, and what runs in its place. The first that matches counts.
EXCEPTIONS = {
    # These install packages and make the build that the tests run in. Only the word is checked.
    rf"\./bootstrap ([\w-]+){WORDS}": r'grep -q "^  \1)" "$SOURCE/bootstrap"',
    # These download, or need root.
    rf"(micromamba|pip install|sudo apt) {WORDS}": "true",
    # test_plugin_new.py makes the Debian package and runs the program from it.
    r"cmake --build build --target package": "true",
    rf"skewbench run /usr(/share/{WORDS})": r"skewbench run build\1 --dry-run",
    # Fuzzing needs a second build, and runs until it is stopped. Every build compiles its targets.
    r".*(build-fuzz|tests/fuzz-).*": "true",
    # The shipped studies take from seconds to hours, so they are checked and not computed.
    rf"(\S*skewbench) (?:run|time) (\S*reports/[\w-]+\.toml{WORDS})": r"\1 run \2 --dry-run",
    # The benchmarks need other libraries and a quiet machine, and the studies' scripts need a finished study.
    rf"(?:\S+ )?((?:tests/benchmarks|reports)/\w+\.py{WORDS})(>{WORDS})?": r"has_flags \1",
    # The paper's preset has some fifty methods, and two folds show all that five would.
    r"(skewbench run main\.toml) (.*)": r"\1 --folds 2 \2",
}

# What the replacements call. has_flags SCRIPT WORD... checks that the script is there and declares each flag.
FUNCTIONS = r"""
has_flags() {
  test -f "$1"
  for word in "${@:2}"; do [[ $word != --* ]] || grep -qF -- "\"${word%%=*}\"" "$1"; done
}
"""


def with_fewer_sets(text):
    """In a command or a study file, one data set stands for a hundred."""
    return text.replace("keel/*", "keel/yeast5*")


def small_table(entry):
    """Gaussian classes, with the label and the columns that the catalogue names."""
    draw = random.Random(entry["name"])
    labels = [entry["positive"]] * 18 + ["other"] * 42 if entry["positive"] else ["a"] * 12 + ["b"] * 18 + ["c"] * 30
    draw.shuffle(labels)
    lines = [f"{entry['drop'] or 'x1'},x2,x3,{entry['target'] or 'class'}"]
    for label in labels:
        centre = 1.5 * sorted(set(labels)).index(label)
        lines.append(",".join([f"{draw.gauss(centre, 1):.4f}" for _ in range(3)] + [label]))
    return "\n".join(lines) + "\n"


def write_catalogue_stand_ins(folder):
    """For SKEWBENCH_DATA."""
    with open(SOURCE / "datasets/catalogue.tsv", encoding="utf-8", newline="") as catalogue:
        entries = [entry for entry in csv.DictReader(catalogue, delimiter="\t", quoting=csv.QUOTE_NONE) if entry["url"]]
    for entry in entries:
        path = Path(folder, entry["file"])
        path.parent.mkdir(parents=True, exist_ok=True)
        if entry["member"]:
            with zipfile.ZipFile(path, "a") as archive:
                archive.writestr(entry["member"], small_table(entry))
        else:
            path.write_text(small_table(entry))
