"""Respellings and look-alikes that would change a result in silence: money, times, totals, labels and holdouts."""
import datetime
import random
from pathlib import Path

import pytest

from support import read_csv, skewbench
from test_meaning import has_words, inspect, scores, write

DAYS = [datetime.datetime(2021, 1, 1, 22, 9, 40) + datetime.timedelta(days=31 * i) for i in range(60)]


def table(name, count=120, separator=",", seed=1, **columns):
    """The given columns, each a function of the row's number, then two features and a label."""
    draw = random.Random(seed)
    rows = [[*columns, "a", "b", "label"]]
    for i in range(count):
        rows.append([*(make(i) for make in columns.values()), f"{draw.gauss(3 + (i % 4 == 0), 1):.2f}",
                     f"{draw.uniform(5, 9):.2f}", int(i % 4 == 0)])
    write(name, rows)
    if separator != ",":
        Path(name).write_text("".join(separator.join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    return name


def test_whole_sums_of_money_have_thousands_in_either_spelling():
    table("commas.csv", paid=lambda i: f"€{i * 37 % 3000:,}")
    table("points.csv", separator="\t", paid=lambda i: f"€{i * 37 % 3000:,}".replace(",", "."))
    assert inspect("points.csv")["columns"] == inspect("commas.csv")["columns"]
    skewbench("fit", "commas.csv", "--classifier", "logistic", "-o", "m")
    assert scores("m", "points.csv") == scores("m", "commas.csv")
    assert inspect("commas.csv", "--holdout", "points.csv")["columns"] == inspect("commas.csv")["columns"]
    assert "--decimal" in skewbench("predict", "m", table("one.csv", 1, "\t", paid=lambda i: "€2.202"), status=2).stderr


@pytest.mark.parametrize("spell, highest", [
    (lambda i: f"${3 + i / 1000:.3f}", 3.119), (lambda i: f"₹{i % 90 + 10},97,605", 9997605),
    (lambda i: f"{i % 40 + 1} year{'s' * (i % 40 > 0)}", 40), (lambda i: ["<$50,000", ">=$50,000"][i % 3 == 0], None)])
def test_prices_lakhs_and_plurals_are_numbers_and_bands_are_not(spell, highest):
    assert inspect(table("a.csv", v=spell))["columns"][0].get("max") == highest


@pytest.mark.parametrize("spelling", ["%d%m%y", "%m%d%Y", "%m.%Y", "%m%Y", "%b-%y", "%m/%y", "%y/%m",
                                      "%Y-%m-%d %H:%M CET", "%Y%m%dT%H%M%S", "%d-%b-%y %I.%M.%S %p"])
def test_a_spelling_of_time_gives_the_folds_of_the_plain_one(spelling):
    def folds(pattern):
        table("a.csv", 240, when=lambda i: DAYS[i * 7 % 60].strftime(pattern))
        skewbench("run", "a.csv", "--time", "when", "--classifier", "logistic", "--folds", 2, "-o", "out")
        return Path("out/summary.csv").read_text()
    assert folds(spelling) == folds("%Y-%m-%d")


@pytest.mark.parametrize("odd, flags, cause", [("02302024", [], "not a date"), ("7", ["--dates", "mdy"], "not a date"),
                                               ("-999", ["--missing=-999"], "missing")])
def test_one_bad_time_is_refused_and_does_not_turn_dates_into_numbers(odd, flags, cause):
    table("a.csv", when=lambda i: odd if i == 50 else DAYS[i % 60].strftime("%m%d%Y"))
    assert has_words(f"a.csv:52:;{cause}", skewbench("inspect", "a.csv", "--time", "when", *flags, status=2).stderr)


def test_only_a_last_row_is_taken_for_totals_and_its_sums_tell_it():
    skewbench("fit", table("a.csv"), "--classifier", "logistic", "-o", "m")
    whole = scores("m", "a.csv")
    for grade in (lambda i: ["Good", "Average"][i % 2], lambda i: ["Good", "Total"][i == 60]):
        assert scores("m", table("b.csv", grade=grade)) == whole
    rows = read_csv("b.csv")
    sums = [round(sum(float(row[name]) for row in rows), 2) for name in ("a", "b", "label")]
    write("c.csv", [list(rows[0]), *(row.values() for row in rows), ["All 120 together", *sums]])
    assert scores("m", "c.csv") == whole and "totals" in skewbench("predict", "m", "c.csv").stderr
    assert inspect("c.csv")["rows"] == 120


def test_a_label_of_ticks_and_blanks_can_be_used_and_a_balanced_guess_names_its_rivals():
    header, *rows = Path(table("a.csv", churn=lambda i: "Yes" * (i % 5 == 0), bugs=lambda i: max(i % 11 - 6, 0),
                               sex=lambda i: "mf"[i % 2])).read_text().replace("label", "c").splitlines()
    write("b.csv", [[line.split(",")[j] for j in (3, 0, 1, 4, 2)] for line in [header, *rows]])
    assert has_words('"churn";"bugs";--target', " ".join(inspect("b.csv")["warnings"]))
    found = inspect("b.csv", "--target", "churn")
    assert (found["rows"], found["positives"]) == (120, 24)


def test_a_holdout_is_read_as_predict_reads_it_and_its_copies_are_named():
    def held_out(words):
        table("b.csv", seed=2, ok=lambda i: words[i % 4 == 0 or i % 7 == 0])
        skewbench("run", "a.csv", "--holdout", "b.csv", "--classifier", "logistic", "-o", "out")
        return Path("out/summary.csv").read_text()
    table("a.csv", ok=lambda i: ["False", "True"][i % 4 == 0 or i % 7 == 0])
    assert held_out(["FALSE", "TRUE"]) == held_out(["False", "True"]) == held_out(["0", "1"])
    assert "copies" not in " ".join(inspect("a.csv", "--holdout", "b.csv")["warnings"])
    Path("b.csv").write_text(Path("a.csv").read_text())
    assert "120 of the 240 rows are copies" in " ".join(inspect("a.csv", "--holdout", "b.csv")["warnings"])


def test_a_level_that_only_the_holdout_had_is_new_to_the_model():
    table("b.csv", seed=2, plan=lambda i: "xyz"[i % 3])
    skewbench("fit", table("a.csv", plan=lambda i: "xyx"[i % 3]), "--holdout", "b.csv", "--classifier", "logistic",
              "-o", "m")
    assert "new category in 40 rows" in skewbench("predict", "m", "b.csv").stderr


def test_a_leak_stays_beside_the_verdict_among_many_warnings():
    table("a.csv", part=lambda i: ["train", "test"][i > 90], when=lambda i: DAYS[i % 60].date(),
          customer_id=lambda i: i % 30, account=lambda i: 10**8 + i * i * 7919, refund=lambda i: 9.5 * (i % 4 == 0))
    assert len(inspect("a.csv")["warnings"]) >= 2
    skewbench("run", "a.csv", "--allow", "all", "--classifier", "logistic", "-o", "out")
    assert "refund" in Path("out/tables.md").read_text()


def test_a_budget_that_nothing_was_tuned_for_and_a_model_that_never_fires_say_so():
    flags = ["run", table("a.csv"), "--classifier", "logistic:threshold=tuned", "--metrics", "cost@50"]
    assert "Nothing was tuned" in skewbench(*flags, "--tune-metric", "gmean").stdout
    assert "Nothing was tuned" not in skewbench(*flags).stdout
    refused = skewbench("fit", "a.csv", "--classifier", "tree:threshold=tuned", "--tune-metric", "tpr@1%", "-o", "m",
                        status=2)
    assert "predict no row positive" in refused.stderr


def test_a_count_or_a_status_is_named_as_a_rival_of_a_last_flag():
    for name, cell in [("bugs", lambda i: max(i % 11 - 6, 0)), ("loan_status", lambda i: "xyz"[i % 3])]:
        Path("b.csv").write_text(Path(table("a.csv", **{name: cell})).read_text().replace("label", "is_abstract"))
        assert f"--target {name}" in " ".join(inspect("b.csv")["notices"])
        assert "--target" not in " ".join(inspect("a.csv")["notices"])


@pytest.mark.parametrize("cell, first, last", [
    (lambda i: f"12-Jul-{(62 + i % 50) % 100:02}", "1962-07-12", "2011-07-12"),
    (lambda i: 200701 + i % 7 * 100 + i % 12, "200701", "201312")])
def test_the_first_and_last_time_are_shown_as_read(cell, first, last):
    said = " ".join(inspect(table("a.csv", when=cell), "--time", "when")["notices"])
    assert f"earliest is {first} " in said and f"latest {last} " in said


def test_a_day_without_a_year_is_no_month_and_a_short_date_no_feature():
    table("a.csv", when=lambda i: DAYS[i % 60].strftime("%b %d %H:%M:%S"))
    assert "not a date" in skewbench("inspect", "a.csv", "--time", "when", status=2).stderr
    table("a.csv", when=lambda i: DAYS[i % 30].strftime("%d%b%y"))
    assert [column["name"] for column in inspect("a.csv")["columns"]] == ["a", "b"]


def test_the_part_to_hold_out_is_never_the_one_named_train():
    table("a.csv", part=lambda i: ["TRAIN", "VALIDATE"][i > 50])
    assert "--holdout part=VALIDATE" in " ".join(inspect("a.csv", "--fold", "part")["warnings"])


def test_predict_passes_over_units_that_have_digits():
    skewbench("fit", table("a.csv", c=lambda i: i % 7), "--classifier", "logistic", "-o", "m")
    header, *rows = Path("a.csv").read_text().splitlines()
    Path("b.csv").write_text("\n".join([header, "(years),($1000),(0-1),", *rows]))
    assert scores("m", "b.csv") == scores("m", "a.csv")


def test_resample_keeps_a_region_named_na_and_says_which_count_new_rows_get():
    table("a.csv", region=lambda i: ["NA", "Europe", "Asia"][i % 3], bugs=lambda i: [0, 0, 0, 0, 0, 0, 2, 2, 5][i % 9])
    done = skewbench("resample", "a.csv", "--target", "bugs", "--positive", ">0", "--sampler", "smote", "-o", "b.csv")
    assert [row["region"] for row in read_csv("b.csv")[:3]] == ["NA", "Europe", "Asia"]
    assert 'new positives have the label "2"' in done.stderr


def test_a_top_that_is_the_whole_test_part_says_so():
    flags = ["run", table("a.csv"), "--classifier", "logistic", "--metrics"]
    assert "all the test rows of a split" in " ".join(skewbench(*flags, "precision@24").stdout.split())
    assert "all the test rows of a split" not in " ".join(skewbench(*flags, "precision@23").stdout.split())
