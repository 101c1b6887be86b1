"""Sets our samplers' G-means beside the table of the study of Local Neighborhood Encodings, on its folds.

    python3 tests/benchmarks/published_samplers.py PROGRAM TABLES KEEL

KEEL is a folder of the sets' .dat files. TABLES holds two files made from the results and folds of the repository
michalkoziarski/LocalNeighborhoodEncodings: lne-2024-keel60.csv (dataset, classifier, metric, and a column a sampler)
and lne-2024-folds.csv (dataset, repeat, and test_fold_of_each_row as one digit a row).
"""
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas

# Each of ours, and the published column that is nearest to it. The table has none of the last three.
SAMPLERS = {"smote": "SMOTE", "smote-tomek:use=smote,then=tomek:classes=both": "SMOTE-TL", "polynom-fit": "pf-SMOTE",
            "smote-ipf": "SMOTE", "mwmote": "SMOTE", "geometric-smote": "SMOTE"}
CLASSIFIERS = {"knn:k=1": "KNN", "tree": "CART"}


def read_keel(path: Path) -> pandas.DataFrame:
    """With each category as one column of codes, and without the rows that have gaps, as in the published study."""
    table = pandas.read_csv(path, comment="@", header=None, skipinitialspace=True, na_values=["?", "<null>"]).dropna()
    for name in table.select_dtypes(object):
        table[name] = table[name].str.strip().astype("category").cat.codes
    return table.set_axis([*(f"x{j}" for j in range(table.shape[1] - 1)), "label"], axis=1)


def main(program: str, tables: str, keel: str) -> None:
    published = pandas.read_csv(Path(tables, "lne-2024-keel60.csv")).query("metric == 'G-mean'")
    folds = pandas.read_csv(Path(tables, "lne-2024-folds.csv"), dtype=str)
    with tempfile.TemporaryDirectory() as work:
        for name, repeat, digits in folds.itertuples(index=False):
            read_keel(Path(keel, f"{name}.dat")).assign(fold=list(digits)).to_csv(f"{work}/{name}.{repeat}.csv",
                                                                                  index=False)
        methods = [*(f"--sampler={spec}" for spec in SAMPLERS), *(f"--classifier={spec}" for spec in CLASSIFIERS)]
        subprocess.run([program, "run", f"{work}/*.csv", "--target=label", "--positive=1", "--fold=fold", "--allow=all",
                        "--metrics=gmean", f"--output={work}/out", *methods], check=True, stdout=subprocess.DEVNULL)
        ours = pandas.read_csv(f"{work}/out/summary.csv")
    means = ours.groupby(["method", ours["dataset"].str.rpartition(".")[0]])["mean"].mean()

    print("| Classifier | Ours | Mean G-mean | Published | Mean G-mean | Median gap | Largest gap |")
    print("|---" * 7 + "|")
    for classifier, its_rows in CLASSIFIERS.items():
        for sampler, column in SAMPLERS.items():
            own = means[f"{sampler.partition(':')[0]}+{classifier.partition(':')[0]}"]
            theirs = published[published["classifier"] == its_rows].set_index("dataset")[column][own.index]
            gaps = (own - theirs).abs()
            print(f"| {its_rows} | {sampler.partition(':')[0]} | {own.mean():.3f} | {column} | {theirs.mean():.3f} "
                  f"| {gaps.median():.3f} | {gaps.max():.3f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
