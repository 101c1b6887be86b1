"""The toy sets, and plot."""
import random
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy
import pytest

from support import SOURCE, read_csv, skewbench, write_blobs


def elements(kind):
    return list(ElementTree.parse("p.svg").iter("{http://www.w3.org/2000/svg}" + kind))


def texts():
    return [element.text for element in elements("text")]


def pairs(text):
    return numpy.array(re.findall(r"-?[\d.]+", text), float).reshape(-1, 2)


def encloses(rings, point):
    """By the even-odd rule."""
    crossings = 0
    for ring in rings:
        for (x0, y0), (x1, y1) in zip(ring, numpy.roll(ring, 1, axis=0)):
            crossings += (y0 > point[1]) != (y1 > point[1]) and point[0] < x0 + (point[1] - y0) * (x1 - x0) / (y1 - y0)
    return crossings % 2 == 1


def test_the_toy_sets_are_what_their_script_makes():
    subprocess.run([sys.executable, SOURCE / "datasets/toy/generate.py", "."], check=True)
    made = {path.name: path.read_bytes() for path in Path().glob("*.csv")}
    assert len(made) == 6 and made == {path.name: path.read_bytes() for path in (SOURCE / "datasets/toy").glob("*.csv")}


def test_the_shaded_region_holds_the_rows_that_the_fitted_model_calls_positive():
    method = ["toy/paw", "--sampler", "smote", "--classifier", "svm:C=10,threshold=0.3"]
    skewbench("plot", *method, "-o", "p.svg")
    skewbench("fit", *method, "-o", "m.model")
    skewbench("predict", "m.model", "toy/paw", "-o", "scores.csv")
    rows = sorted(zip(read_csv(SOURCE / "datasets/toy/paw.csv"), read_csv("scores.csv")), key=lambda r: r[0]["class"])
    paths = elements("path")
    [region] = [path for path in paths if path.get("fill-opacity") == "0.13"]
    rings = [pairs(ring) for ring in region.get("d").split("M")[1:]]
    real = [path.get("d") for path in paths if path.get("fill") != "none" and path.get("d").count("m") > 1]
    places = pairs(" ".join(re.findall(r"M([^m]*)m", "".join(real))))
    assert len(places) == len(rows) == 800
    sure = [(place, float(scored["score"]) > 0.3) for place, (_, scored) in zip(places, rows)
            if abs(float(scored["score"]) - 0.3) > 0.05]
    assert all(encloses(rings, place) == positive for place, positive in sure[::3]) and len(sure) > 750


def test_each_sampler_has_a_panel_that_counts_its_rows():
    Path("a.csv").write_text(write_blobs("a.csv").read_text().replace("yes", "<y>&"))
    said = skewbench("plot", "a.csv", "--sampler", "none", "--sampler", "smote:rate=100%/200%", "--vary", "smote.rate",
                     "--sampler", "random-under", "--name", "none=As given", "-o", "p.svg").stderr
    assert {"As given", "smote[rate=200%]", "20 new", "40 new", "60 removed", "<y>&"} <= set(texts())
    assert "fitted to the rows as they lie in that plane" in said and "control" not in said


def test_the_controls_panels_alone_have_a_red_frame():
    skewbench("plot", "toy/pdfos-2012", "--sampler", "none", "--sampler", "smote:k=3/5", "--vary", "smote.k",
              "--control", "smote", "-o", "p.svg")
    left = [pairs(path.get("d"))[:, 0].min() for path in elements("path") if path.get("stroke") == "#d7191c"]
    assert len(left) == 2 and min(left) > 580 / 3


@pytest.mark.parametrize("dropped", [[], ["kind"], ["kind", "b"], ["a", "b"]])
def test_any_table_has_a_picture(dropped):
    draw = random.Random(1)
    rows = [f"{draw.gauss(i % 7 % 3, 1):.3f},{draw.choice(['', draw.random()])},{draw.choice('pqr')},c{i % 7 % 3}"
            for i in range(140)]
    Path("a.csv").write_text("\n".join(["a,b,kind,class", *rows]))
    skewbench("plot", "a.csv", "--multiclass", *[f"--drop={name}" for name in dropped], "--sampler", "smote",
              "--classifier", "knn", "--classifier", "tree", "-o", "p.svg")
    assert {"smote+knn", "smote+tree", "c0", "c1", "c2", "40 new"} <= set(texts())
    assert not re.search("nan|inf", Path("p.svg").read_text())


@pytest.mark.parametrize("arguments, cause", [
    ("--sampler smote:k=3/5 -o p.svg", "--vary"), ("--classifier svm:threshold=tuned -o p.svg", "tunes nothing"),
    ("--sampler smote --classifier tree:bags=3 -o p.svg", "no single picture"),
    ("-o p.png", "promises another format")])
def test_refusals_write_nothing(arguments, cause):
    assert cause in skewbench("plot", "toy/pdfos-2012", *arguments.split(), status=2).stderr
    assert not list(Path().glob("p.*"))
