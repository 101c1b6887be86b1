"""Every command of the manual runs. manual.py says how a page is followed."""
import functools
import re
from pathlib import Path

import pytest

from manual import BLOCK, blocks_of, commands_of, exception_for, follow
from manual_exceptions import EXCEPTIONS
from support import SOURCE, skewbench

PAGES = {str(page.relative_to(SOURCE)): page.read_text(encoding="utf-8")
         for page in [SOURCE / "README.md", *sorted(SOURCE.glob("docs/**/*.md"))]}

# A page that another test follows, to look at what it leaves behind, is not followed twice.
ALL_TESTS = "".join(test.read_text(encoding="utf-8") for test in Path(__file__).parent.glob("test_*.py"))
FOLLOWED_ELSEWHERE = re.findall(r'^    (?:\w+ = )?manual\.follow\("(.*)"\)$', ALL_TESTS, re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if page not in FOLLOWED_ELSEWHERE])
def test_the_page_can_be_followed(page):
    follow(page)


def test_a_command_within_a_sentence_has_only_flags_that_exist():
    usage = functools.cache(lambda command: skewbench(*command.split(), "--help").stdout)
    quoted = {found for text in PAGES.values()
              for found in re.findall(r"`skewbench ((?:plugin |datasets )?[a-z]+)([^`]*)`", BLOCK.sub("", text))}
    assert quoted
    for command, rest in quoted:
        flags = re.findall(r" (--[\w-]+)", rest.partition(" -- ")[0])
        assert set(flags) <= set(re.findall(r"--[\w-]+", usage(command))), command + rest


def test_every_exception_is_still_needed():
    commands = [command for text in PAGES.values() for block in blocks_of(text) for command in commands_of(block)]
    assert {match.re.pattern for match in map(exception_for, commands) if match} == set(EXCEPTIONS)


@pytest.mark.parametrize("markdown", [
    "```sh\nskewbench list nothing\ntrue\n```", "```sh\nfalse && true\ntrue\n```", "```sh\ntrue  # stops\n```",
    "```sh\n./bootstrap nothing\n```", "```sh\ntests/benchmarks/race.py --nothing --runs 1\n```",
    "```python\n1 / 0\n```", "```toml\nnothing = 1\n```", "```sh\necho a b\n```\n```output\nb ... a\n```",
    "```\ntrue\n```", "```bash\ntrue\n```", "```sh title\ntrue\n```", "~~~sh\ntrue\n~~~", "    skewbench list\n",
    "```text\nskewbench list\n```", "`unused.py`:\n\n```python\npass\n```"])
def test_a_block_that_fails_or_would_go_unchecked_fails_its_page(markdown, tmp_path):
    (tmp_path / "page.md").write_text(markdown)
    with pytest.raises(AssertionError):
        follow(tmp_path / "page.md")
