"""Follows a page of the manual as a reader would: from top to bottom, in a copy of docs/examples.

A fenced block after words such as "`study.toml`:" is written to that file, which a later block must use.
Any other must have one of these languages:

  sh            It runs in the page's one shell. Each command must exit with 0, or with 2 if it ends in "# stops".
  python        The page's blocks run as one script, after the rest.
  toml          It is checked as a study, on glass if it names no data.
  output        The page must print each of its lines, in which ... stands for any text.
  text, latex   It is only shown, and may hold no command.

manual_exceptions.py lists the commands that cannot run as they stand.
"""
import os
import re
import shlex
import shutil
import subprocess
import textwrap
from pathlib import Path
from typing import NamedTuple

from manual_exceptions import EXCEPTIONS, FUNCTIONS, with_fewer_sets, write_catalogue_stand_ins
from support import BUILD, PROGRAM, SOURCE

STAND_INS = Path(__file__).with_name("stand_ins")
BLOCK = re.compile(r"(?:`(\S+)`:\n\n)?^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
SUFFIXES = {"python": ".py", "toml": ".toml", "latex": ".tex", "cpp": ".cpp", "c": ".c", "cmake": ".txt"}
SHOWN_COMMAND = r"(\$ |skewbench [a-z]|\./bootstrap )"
PRELUDE = 'set -euo pipefail\ntrap \'echo "Failed: $BASH_COMMAND"\' ERR\npython3() { "$SKEWBENCH_PYTHON" "$@"; }'


class Block(NamedTuple):
    file: str
    language: str
    text: str


def blocks_of(markdown):
    missed = re.search(rf"```|~~~|<pre|^ {{4,}}{SHOWN_COMMAND}", BLOCK.sub("", markdown), re.MULTILINE)
    assert not missed, f"Code that is not in a plain fenced block: {missed[0]}"
    return [Block(name if Path(name).suffix == SUFFIXES.get(language) else "", language, textwrap.dedent(text))
            for name, language, text in BLOCK.findall(markdown)]


def commands_of(block):
    """Its lines, with each continued one joined."""
    return re.sub(r" *\\\n *", " ", block.text).splitlines() if block.language == "sh" else []


def exception_for(command):
    bare = re.sub(r" +# .*", "", command)
    return next(filter(None, (re.fullmatch(pattern, bare) for pattern in EXCEPTIONS)), None)


def checked(command):
    if match := exception_for(command):
        return match.expand(EXCEPTIONS[match.re.pattern])
    if command.endswith("# stops"):
        return f"status=0; {{ {command}\n}} || status=$?; test $status = 2"
    if "&&" in command:  # where set -e would overlook a failure
        return f"{{ {command}\n}} || false"
    return command


def writing(file, text):
    return f"mkdir -p {shlex.quote(str(Path(file).parent))}; printf %s {shlex.quote(text)} > {shlex.quote(file)}"


def shell_lines(block, later):
    if block.file:
        name = Path(block.file).parts[0].partition(".")[0]
        users = [other.text for other in later if other.language in ("sh", "python", "toml")]
        assert re.search(rf"\b{re.escape(name)}\b", "".join(users)), f"No later block uses {block.file}"
        return [writing(block.file, with_fewer_sets(block.text))]
    if block.language == "toml":
        data = "" if re.search(r"^(data *=|\[\[data)", block.text, re.MULTILINE) else "glass"
        return [writing("unnamed.toml", block.text), f"skewbench run unnamed.toml {data} --dry-run"]
    if block.language in ("text", "latex"):
        assert not re.search(rf"^ *{SHOWN_COMMAND}", block.text, re.MULTILINE), f"Not marked as sh:\n{block.text}"
    else:
        assert block.language in ("sh", "python", "output"), f"Nothing would check this block:\n{block.text}"
    return [checked(with_fewer_sets(command)) for command in commands_of(block)]


def script_of(blocks):
    lines = [line for at, block in enumerate(blocks) for line in shell_lines(block, blocks[at + 1:])]
    if python := "\n".join(block.text for block in blocks if block.language == "python" and not block.file):
        lines.append(f"python3 -c {shlex.quote(python)}")
    return "\n".join(lines)


def prepare_folder(script):
    """Gives the script's environment. The folders of the checkout are copies, since a command may write there."""
    shutil.copytree(SOURCE / "docs/examples", ".", dirs_exist_ok=True)
    for folder in "docs", "reports", "tests":
        if f"{folder}/" in script:
            shutil.copytree(SOURCE / folder, folder)
    Path("build").symlink_to(BUILD)
    home = Path("home").resolve()
    write_catalogue_stand_ins(home / "data")
    return {**os.environ, "HOME": str(home), "SKEWBENCH_DATA": str(home / "data"), "SOURCE": str(SOURCE),
            "PATH": f"{PROGRAM.parent}:{STAND_INS}:{os.environ['PATH']}", "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONPATH": f"{BUILD / 'python'}:{STAND_INS}",
            "CMAKE_BUILD_TYPE": "None"}  # so that plugins compile quickly


def follow(page):
    """Gives all that the page's commands print."""
    blocks = blocks_of((SOURCE / page).read_text(encoding="utf-8"))
    script, printed = script_of(blocks), ""
    if script:
        done = subprocess.run(["bash", "-c", f"{PRELUDE}\n{FUNCTIONS}\n{script}"], env=prepare_folder(script),
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              encoding="utf-8", errors="replace", timeout=900)
        printed = done.stdout
        assert done.returncode == 0 and not re.search(r"\wWarning: ", printed), printed[-3000:]
    unwrapped = " ".join(printed.split())
    for line in "".join(block.text for block in blocks if block.language == "output").splitlines():
        pattern = ".*".join(re.escape(" ".join(piece.split())) for piece in line.split("..."))
        assert re.search(pattern, unwrapped), f"The page does not print: {line}\n{printed[-3000:]}"
    return printed
