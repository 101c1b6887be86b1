"""boosted-trees on raw columns, through the program."""
import math
import random
from pathlib import Path

import pytest

from support import SOURCE, read_csv, skewbench

COMPAT = SOURCE / "tests/compat/models"


def write_loans(path, rows, log_odds, seed=1, gaps=True, shops=400):
    """Loans with a number that has gaps, and categories of few and many levels."""
    draw = random.Random(seed)
    lines = ["debt,net income,region,shop,agent,bad"]
    for _ in range(rows):
        debt, income = draw.random(), draw.random()
        region, shop, agent = (int(levels * draw.random()) for levels in (4, shops, 12))
        absent = gaps and draw.random() < 0.3
        bad = draw.random() < 1 / (1 + math.exp(-log_odds(debt, income, region)))
        lines.append(f"{debt:.4f},{'' if absent else f'{income:.4f}'},r{region},s{shop},a{agent},{int(bad)}")
    Path(path).write_text("\n".join(lines) + "\n")
    return path


def risky(debt, income, region):
    return -2 + 3 * debt - 2 * income + math.sin(12 * debt) + (region == 1)


def means_of(*arguments):
    skewbench("run", *arguments, "--target", "bad", "--metrics", "auc,log_loss", "--repeats", 1, "--folds", 3,
              "-o", "out")
    return {(row["method"], row["metric"]): float(row["mean"]) for row in read_csv("out/summary.csv") if row["mean"]}


def scores_of(classifier, train, rows):
    skewbench("fit", train, "--target", "bad", "--classifier", f"{classifier},threshold=0,calibrate=none",
              "-o", "m.model")
    skewbench("predict", "m.model", rows, "-o", "scores.csv")
    return [float(row["score"]) for row in read_csv("scores.csv")]


def test_shuffled_labels_score_at_chance_and_no_sampler_makes_boosting_go_on():
    write_loans("noise.csv", 3000, lambda *_: -2)
    means = means_of("noise.csv", "--sampler", "none", "--sampler", "smote", "--sampler", "random-over",
                     "--classifier", "boosted-trees")
    for method in ("boosted-trees", "smote+boosted-trees", "random-over+boosted-trees"):
        assert means[method, "auc"] == pytest.approx(0.5, abs=0.05)
    entropy = math.log(1 + math.exp(-2)) + 2 / (1 + math.exp(2))
    assert means["boosted-trees", "log_loss"] == pytest.approx(entropy, abs=0.02)
    # A held-out row with a copy among those that learn would seem to gain from every round.
    for row in read_csv("out/folds.csv"):
        assert float(dict(fact.split("=") for fact in row["facts"].split(",") if fact)["rounds"]) < 60


def test_synthetic_rows_cost_little_beside_gaps_and_many_levels():
    means = means_of(write_loans("loans.csv", 3000, risky), "--sampler", "none", "--sampler", "smote",
                     "--classifier", "boosted-trees")
    assert means["boosted-trees", "auc"] > 0.73
    assert means["smote+boosted-trees", "auc"] > means["boosted-trees", "auc"] - 0.02


def test_monotone_takes_the_names_of_columns():
    write_loans("loans.csv", 1500, risky)
    Path("rows.csv").write_text("debt,net income,region,shop,agent\n"
                                + "".join(f"{step / 50},0.5,r1,s1,a1\n" for step in range(51)))
    free = scores_of("boosted-trees:max_depth=6", "loans.csv", "rows.csv")
    bound = scores_of("boosted-trees:monotone=+debt -net income", "loans.csv", "rows.csv")
    assert free != sorted(free)
    assert bound == sorted(bound) and bound[-1] > bound[0] + 1


def test_monotone_is_refused_with_more_classes_even_where_one_is_small():
    Path("kinds.csv").write_text("size,kind\n" + "".join(f"{row % 37 / 7},k{min(row % 9, 2)}\n" for row in range(90)))
    fit = ["fit", "kinds.csv", "--multiclass", "--allow", "all", "--classifier", "boosted-trees:monotone=+size"]
    assert "monotone needs two classes" in skewbench(*fit, "-o", "kinds.model", status=2).stderr


def test_the_first_release_s_parameters_give_its_model():
    write_loans("loans.csv", 2000, risky, gaps=False, shops=5)
    write_loans("rows.csv", 40, risky, seed=2, gaps=False, shops=5)
    then = [float(row["score"]) for row in read_csv(COMPAT / "boosted-trees-refit.csv")]
    now = scores_of("boosted-trees:rounds=100,eta=0.3,max_depth=6", "loans.csv", "rows.csv")
    assert now == pytest.approx(then, rel=1e-9)
