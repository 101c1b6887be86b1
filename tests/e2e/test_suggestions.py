"""A wrong name leads to the right one, or to none."""
import pytest

from support import skewbench


@pytest.mark.parametrize("flags, word", [
    (["--sampeler", "smote"], 'Did you mean "--sampler"?'), (["--test", "a.csv"], "skewbench run --help"),
    (["--classifier", "tabnet"], "python="), (["--tune-metric", "recall"], "called tpr")])
def test_a_wrong_name_gets_a_useful_hint(flags, word):
    said = skewbench("run", "glass", *flags, status=2).stderr
    assert word in said and '"--help"' not in said
