"""A made-up table with all that a saved model must cope with, for the tests of export and effects."""
import csv

import numpy as np

COLUMNS = ["income", "age", "score", "flat", "region", "owner", "grade"]


def write_loans(path, rows=400, classes=2, seed=1, shops=0):
    """Income has gaps and age a code for them. Region and grade matter only together."""
    draw = np.random.default_rng(seed)
    income, age, score = draw.lognormal(10, 0.5, rows), draw.integers(9, 40, rows) * 2, draw.normal(size=rows)
    region, grade, owner = draw.integers(6, size=rows), draw.integers(5, size=rows), draw.random(rows) < 0.4
    shop, gap = draw.permutation(rows) % max(shops, 1), draw.random(rows) < 0.15
    risk = (-np.log(income) + age / 40 + score + 1.5 * ((region + grade) % 2) + gap + owner / 2 + (shop % 3 == 1)
            + draw.normal(0, 0.6, rows))
    labels = np.digitize(risk, np.quantile(risk, [0.75] if classes == 2 else [0.55, 0.85]))
    table = {"income": np.where(gap, "", income.round(2).astype(str)), "age": np.where(np.arange(rows) % 23, age, -1),
             "score": score.round(3), "flat": [5] * rows,
             "region": np.array(["North", "south east", "West", "Süd", "a,b", ""])[region],
             "owner": np.where(owner, "yes", "no"), "grade": np.array(list("ABCDE"))[grade],
             **({"shop": [f"Shop {number}" for number in shop]} if shops else {}),
             "class": np.array(["good", "bad", "lost"])[labels]}
    write_rows(path, [dict(zip(table, values)) for values in zip(*table.values())])
    return [path, "--target", "class", "--missing", "age=-1", "--allow", "all", *["--multiclass"] * (classes > 2)]


def write_rows(path, rows):
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def numbers(rows, prefix):
    """The columns of predict's output with this name, or with it before a class's or a feature's."""
    names = [name for name in rows[0] if name == prefix or name.startswith(prefix + "_")]
    return np.array([[float(row[name]) for name in names] for row in rows])
