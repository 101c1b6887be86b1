"""The commands on the pages that describe the methods."""
import re

import pytest

from support import SOURCE, skewbench


@pytest.mark.parametrize("page", ["baselines", "methods"])
def test_the_commands_work(page):
    commands = re.findall(r"^skewbench (.*)", (SOURCE / f"docs/{page}.md").read_text(), re.MULTILINE)
    assert commands
    for number, command in enumerate(commands):
        skewbench(*command.split(), "--folds", 2, "--repeats", 1, "-o", f"out{number}")
