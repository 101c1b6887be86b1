"""Each limit on a table is refused with its true cause, and before its memory is taken."""
import resource
from pathlib import Path

import pytest

from support import skewbench

SPARSE_ARFF = "".join(f"@attribute x{j} real\n" for j in range(199999)) + "@attribute class {n,p}\n@data\n"
FILES = {
    "cells, sparse": (lambda: "1 199999:1\n" * 2501, [], "2500 rows of 200000 columns pass the limit of 500000000"),
    "cells, ARFF": (lambda: SPARSE_ARFF + "{0 1}\n" * 2501, [], "2500 rows of 200000 columns pass the limit"),
    "memory": (lambda: "1 199999:1\n" * 2500, [], "2500 rows of 200000 columns need 4 GB"),
    "index": (lambda: "1 200000:1\n0 1:1\n", [], "limit of 200000 columns"),
    "columns": (lambda: "1," * 200000 + "1\n", [], "limit of 200000 columns"),
    "line": (lambda: "a,class\n1,n\n" + "x" * (17 << 20), [], "limit of 16 MiB"),
    "quote": (lambda: 'a,class\n1,n\n"' + ("x" * 1023 + "\n") * (17 << 10), [], "quote"),
    "indicators": (lambda: "code,class\n" + "".join(f"c{i // 2},{i % 7 == 0}\n" for i in range(32000)),
                   ["--one-hot", "code"], '"code" has 16000 values: do without --one-hot'),
    "magnitude": (lambda: "a,class\n1,n\n2.5,p\n1e101,n\n", [], "the limit is 1e+100"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_limit_is_refused_in_little_memory(name):
    content, flags, cause = FILES[name]
    Path("big").write_text(content())
    cap = lambda: resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))  # noqa: E731
    assert cause in skewbench("inspect", "big", *flags, status=2, preexec_fn=cap).stderr
