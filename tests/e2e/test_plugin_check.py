"""Every shipped method passes the checks, each check catches its flaw, and a bad library costs only itself."""
import json
import re
import shutil
from pathlib import Path

import pytest

from support import BUILD, PLUGINS, SOURCE, read_csv, skewbench

CONFORMANCE = BUILD / "tests/conformance"

COMMON_FLAWS = {
    "start": "starts", "backwards": "direction", "counter": "same-seed", "stale": "sweep", "process": "fresh-process",
    "static-cache": "fresh-process", "write": "input-untouched", "constant": "constant-features",
    "duplicates": "duplicates", "few": "two-positives", "wide": "more-features-than-rows", "threads": "threads",
    "minus-one": "columns", "ids": "columns"}
FLAWS = {
    "sampler": {**COMMON_FLAWS, "nan": "valid-rows", "shape": "valid-rows", "crash": "valid-rows"},
    "classifier": {
        **COMMON_FLAWS, "nan": "finite-scores", "crash": "finite-scores", "probability": "direction", "batch": "batch",
        "write-rows": "input-untouched", "write-weights": "input-untouched", "unweighted": "weights",
        "inverse": "weights", "lossy": "save-load", "deaf": "update", "both-classes": "update", "nan-output": "outputs",
        "overflow": "far-rows"},
    "description": {"no-intercept": "export"}}
ALSO_BREAKS = {
    "write": ["sweep"], "write-rows": ["sweep", "save-load"], "backwards": ["weights"], "nan-output": ["save-load"]}


def checks(done, verdict):
    return set(re.findall(rf"^  {verdict} +(\S+)", done.stdout, re.MULTILINE))


@pytest.mark.parametrize("library", sorted(path.name for path in PLUGINS.glob("*.so") if path.stem != "python"))
def test_a_shipped_plugin_passes(library):
    passed = checks(skewbench("plugin", "check", PLUGINS / library), "ok")
    assert "sweep" in passed
    assert "valid-rows" in passed or "save-load" in passed


@pytest.mark.parametrize("kind, flaw", [(kind, flaw) for kind in FLAWS for flaw in FLAWS[kind]])
def test_a_flaw_fails_its_check_with_an_explanation(kind, flaw, monkeypatch):
    monkeypatch.setenv("SKEWBENCH_PLUGINS", str(CONFORMANCE / "flawed"))
    done = skewbench("plugin", "check", f"flawed-{kind}:flaw={flaw}", status=1)
    assert re.search(rf"^  FAIL  {FLAWS[kind][flaw]} .*\n {{8}}\S", done.stdout, re.MULTILINE), done.stdout
    assert checks(done, "FAIL") <= {FLAWS[kind][flaw], *ALSO_BREAKS.get(flaw, [])}


def test_an_error_at_a_value_that_the_check_chose_names_that_value(monkeypatch):
    monkeypatch.setenv("SKEWBENCH_PLUGINS", str(CONFORMANCE / "flawed"))
    done = skewbench("plugin", "check", "flawed-sampler:flaw=limits", status=1)
    assert checks(done, "FAIL") == {"sweep"} and "With shift=0.02: " in done.stdout


@pytest.mark.parametrize("alone, spec, check", [
    ("flawed-sampler:flaw=majority", "smote:rate=2:1,then={}", "chain"),
    ("flawed-classifier:flaw=majority", "smote:rate=2e+3%+{}", "chain"),
    ("flawed-classifier:flaw=one-model", "{},bags=3", "bags")])
def test_a_flaw_that_only_a_chain_or_bags_meet_is_found(alone, spec, check, monkeypatch):
    monkeypatch.setenv("SKEWBENCH_PLUGINS", str(CONFORMANCE / "flawed"))
    skewbench("plugin", "check", alone)
    assert checks(skewbench("plugin", "check", spec.format(alone), status=1), "FAIL") == {check}


def test_every_step_of_a_recipe_is_checked():
    said = skewbench("plugin", "check", "smote:then=enn+logistic:bags=3").stdout
    assert re.findall(r"^(\S+) in |ok +(chain|bags) ", said, re.MULTILINE) == [
        ("smote", ""), ("", "bags"), ("enn", ""), ("", "chain"), ("", "bags"),
        ("logistic", ""), ("", "chain"), ("", "bags")]


def test_list_shows_who_gives_log_odds_and_the_parameters_of_the_host():
    methods = {method["name"]: method for method in json.loads(skewbench("list", "--json").stdout)}
    claiming = {name for name, method in methods.items() if "log-odds" in method["abilities"]}
    assert claiming & {"logistic", "beta-kernel", "knn", "svm"} == {"logistic", "beta-kernel"}
    assert ("xgboost" in claiming) == (PLUGINS / "xgboost.so").exists()
    assert "then" in skewbench("list", "enn").stdout and "bags = 0" in skewbench("list", "knn").stdout


def test_without_a_flaw_all_checks_pass_and_each_has_a_flaw_and_a_line_in_the_manual():
    passed = checks(skewbench("plugin", "check", CONFORMANCE / "flawed"), "ok")
    assert passed == {"class-parts", *(check for flaws in FLAWS.values() for check in flaws.values())}
    manual = (SOURCE / "docs/plugins.md").read_text(encoding="utf-8")
    assert all(f"`{check}`" in manual for check in passed)


@pytest.mark.parametrize("name, cause", [
    ("no-entry", "not a Skewbench plugin"), ("newer-abi", "newer ABI version 2"), ("lost-dependency", "liblost.so"),
    ("crash-on-load", "SIGSEGV"), ("repeated-name", "has that name"), ("text", "not a library")])
def test_a_bad_library_is_explained_and_the_other_methods_work(name, cause, monkeypatch):
    library = Path("bad", f"{name}.so")
    library.parent.mkdir()
    if name == "text":
        library.write_text("This is no library.\n")
    else:
        shutil.copy(CONFORMANCE / name / library.name, library)
    explained = skewbench("plugin", "check", library, status=1).stdout
    assert cause in explained and "boost" not in explained

    monkeypatch.setenv("SKEWBENCH_PLUGINS", "bad")
    for done in skewbench("list"), skewbench("run", "glass", "--sampler", "smote", "--classifier", "knn", "-o", "out"):
        assert "smote" in done.stdout
        assert any(library.name in line and cause in line for line in done.stderr.splitlines())
    assert {row["status"] for row in read_csv("out/folds.csv")} == {"ok"}


@pytest.mark.parametrize("operand, message", [
    ("smot", 'Did you mean "smote"'), ("absent/mine.so", "no such file"), ("absent.py", "no such file"),
    (".", "Build the plugin first"), ("smote:k=0", "k cannot be"), ("smote:k=1/2", "one value"),
    ("python", "needs a class")])
def test_what_cannot_be_checked_is_refused(operand, message):
    assert message in skewbench("plugin", "check", operand, status=2).stderr


def test_a_plugin_built_on_the_version_1_header_still_works(monkeypatch):
    passed = checks(skewbench("plugin", "check", BUILD / "tests/compat/compat-abi-1.so"), "ok")
    assert passed >= {"valid-rows", "weights", "save-load", "update", "outputs"}
    monkeypatch.setenv("SKEWBENCH_PLUGINS", str(BUILD / "tests/compat"))
    done = skewbench("run", "glass", "--sampler", "v1-thin:step=2/3", "--classifier", "v1-means:weight=2", "-o", "out")
    assert "negatives were thinned" in done.stderr
    assert next(float(row["mean"]) for row in read_csv("out/summary.csv") if row["metric"] == "auc") > 0.9


def test_a_class_that_cannot_be_imported_fails_once_and_has_no_kind():
    Path("mine.py").write_text("import absent_module\n")
    said = skewbench("plugin", "check", "mine.py", status=1).stdout
    assert "absent_module" in said and said.count("FAIL") == 1 and "(classifier)" not in said
