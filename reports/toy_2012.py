#!/usr/bin/env python3
"""The toy example of the 2012 talk on PDFOS: its density estimate, and its new rows beside SMOTE's.

    python3 reports/toy_2012.py [--program build/bin/skewbench] [-o reports/toy-2012]
"""
import argparse
import csv
import random
import re
import statistics
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

Point = tuple[float, float]

HERE = Path(__file__).resolve().parent
SEED = 1
DENSITY_ROWS = 100_000
LOW, HIGH, CELL = -4.0, 7.0, 0.25  # of both axes, and the side of a cell of the histogram
SIDE, MARGIN = 300, 40  # in pixels
NEGATIVE, POSITIVE, NEW = "#0072b2", "#d55e00", "#007a59"


def resample(program: Path, data: Path, spec: str, output: Path) -> tuple[list[Point], str]:
    """The new rows, and what the program said."""
    done = subprocess.run([str(program), "resample", str(data), "--sampler", spec, "--scale", "none", "--seed",
                           str(SEED), "-o", str(output)], capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    with output.open(newline="") as file:
        return [(float(row["x"]), float(row["y"])) for row in csv.DictReader(file)][110:], done.stderr


def pixel(point: Point) -> Point:
    scale = SIDE / (HIGH - LOW)
    return round((point[0] - LOW) * scale, 1), round((HIGH - point[1]) * scale, 1)


def marks(points: list[Point], colour: str) -> str:
    shape = {NEGATIVE: "m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0", POSITIVE: "m-4-4l8 8m0-8l-8 8",
             NEW: "m0-4l4 4l-4 4l-4-4z"}[colour]
    path = "".join("M{} {}{}".format(*pixel(point), shape) for point in points)
    return (f'<path d="{path}" stroke="{colour}" stroke-width="{2 if colour == POSITIVE else 1}" '
            f'fill="{colour if colour == NEW else "none"}"/>')


def histogram(points: list[Point]) -> str:
    counts = Counter((int((x - LOW) // CELL), int((y - LOW) // CELL)) for x, y in points
                     if LOW <= x < HIGH and LOW <= y < HIGH)
    most, side = max(counts.values()), CELL * SIDE / (HIGH - LOW)
    return "".join(f'<rect x="{i * side:.2f}" y="{SIDE - (j + 1) * side:.2f}" width="{side:.2f}" height="{side:.2f}" '
                   f'fill="{NEW}" opacity="{0.7 * count / most:.2f}" shape-rendering="crispEdges"/>'
                   for (i, j), count in sorted(counts.items()) if count > most / 100)


def panel(index: int, title: str, content: str) -> str:
    ticks = "".join(f'<text x="{pixel((tick, 0))[0]}" y="{SIDE + 16}">{tick}</text>'
                    f'<text x="-12" y="{pixel((0, tick))[1] + 4}">{tick}</text>' for tick in range(-4, 7, 2))
    boundary = "M{} {}L{} {}".format(*pixel((LOW, 2 - LOW)), *pixel((2 - LOW, LOW)))
    return (f'<g transform="translate({MARGIN + index * (SIDE + MARGIN)} 30)">{content}\n'
            f'<path d="{boundary}" stroke="#333" stroke-dasharray="5 4"/>'
            f'<rect width="{SIDE}" height="{SIDE}" fill="none" stroke="#333"/>{ticks}'
            f'<text x="{SIDE / 2}" y="-10" font-weight="bold">{title}</text></g>\n')


def figure(negatives: list[Point], positives: list[Point], density: list[Point], new: dict[str, list[Point]]) -> str:
    rows = marks(negatives, NEGATIVE) + marks(positives, POSITIVE)
    panels = [("Estimated density of the positives", histogram(density) + rows)]
    panels += [(f"{name}, 100%", rows + marks(points, NEW)) for name, points in new.items()]
    width = 3 * (SIDE + MARGIN) + 20
    legend = (f'<tspan fill="{NEGATIVE}">○ negative</tspan> · <tspan fill="{POSITIVE}">✕ positive</tspan> · '
              f'<tspan fill="{NEW}">◆ new</tspan> · dashed: the ideal boundary x + y = 2')
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="385" font-family="sans-serif" '
            'font-size="12" text-anchor="middle"><title>PDFOS beside SMOTE</title>\n'
            '<rect width="100%" height="100%" fill="white"/>\n'
            + "".join(panel(index, *parts) for index, parts in enumerate(panels))
            + f'<text x="{width / 2}" y="372">{legend}</text></svg>\n')


def spread(name: str, points: list[Point]) -> str:
    along = statistics.pstdev([(x - y) / 2 ** 0.5 for x, y in points])
    across = statistics.pstdev([(x + y) / 2 ** 0.5 for x, y in points])
    beyond = statistics.fmean(x + y < 2 for x, y in points)
    return f"| {name} | {along:.2f} | {across:.2f} | {beyond:.1%} |\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=HERE.parent / "build/bin/skewbench")
    parser.add_argument("-o", "--output", type=Path, default=HERE / "toy-2012")
    given = parser.parse_args()
    given.output.mkdir(parents=True, exist_ok=True)

    draw = random.Random(SEED)
    positives, negatives = ([(round(draw.gauss(mean, 1), 4), round(draw.gauss(mean, 1), 4)) for _ in range(count)]
                            for mean, count in ((2, 10), (0, 100)))
    data = given.output / "data.csv"
    data.write_text("x,y,class\n" + "".join(f"{x},{y},positive\n" for x, y in positives)
                    + "".join(f"{x},{y},negative\n" for x, y in negatives))

    new = {name.upper(): resample(given.program, data, f"{name}:rate=100%", given.output / f"{name}.csv")[0]
           for name in ("pdfos", "smote")}
    with tempfile.TemporaryDirectory() as folder:
        rate, large = f"rate={DENSITY_ROWS * 10}%", Path(folder, "large.csv")
        density, said = resample(given.program, data, f"pdfos:{rate}", large)
        lines, _ = resample(given.program, data, f"smote:{rate}", large)
    sigma = re.findall(r"sigma = ([0-9.]*[0-9])", said)[0]

    (given.output / "figure.svg").write_text(figure(negatives, positives, density, new), encoding="utf-8")
    (given.output / "README.md").write_text(f"""# The toy example of the 2012 talk

Made by `python3 reports/toy_2012.py`. [data.csv](data.csv) has 10 positives around (2, 2) and 100 negatives around
(0, 0), each with unit covariance, drawn with seed {SEED}. The talk's own draw is not published.

![The estimated density, and PDFOS beside SMOTE](figure.svg)

The density is a histogram of {DENSITY_ROWS:,} rows from PDFOS. Its search chose σ = {sigma} here; the talk has 1.25 for
its draw. The other panels show [pdfos.csv](pdfos.csv) and [smote.csv](smote.csv).

The talk says that PDFOS spreads the positives along the ideal boundary, while SMOTE stays among them. These are the
standard deviations of {DENSITY_ROWS:,} new rows from each sampler. The true density has 1 in each direction, and 7.9%
on the negative side. PDFOS widens the positives' own spread in every direction, so it also crosses the boundary more.

| Rows | Along the boundary | Across it | On the negative side |
|---|--:|--:|--:|
""" + spread("The 10 positives", positives) + spread("PDFOS", density) + spread("SMOTE", lines), encoding="utf-8")


if __name__ == "__main__":
    main()
