#!/usr/bin/env python3
"""Writes the two-dimensional toy sets: python3 datasets/toy/generate.py [FOLDER]

paw, clover and subclus follow the shapes that Napierala, Stefanowski and Wilk describe ("Learning from imbalanced data
in presence of noisy and borderline examples", RSCTC 2010), at their ratio of 1 to 7. They are not those authors' rows.
"""
import math
import random
import sys
from pathlib import Path
from typing import Callable

Point = tuple[float, float]
Classes = tuple[list[Point], list[Point]]  # the positives, and the negatives

POSITIVES, NEGATIVES = 100, 700
BLUR = 0.02  # of a positive's place in the unit square, which makes some of them borderline


def in_ellipse(point: Point, centre: Point, long: float, short: float, angle: float) -> bool:
    x, y = point[0] - centre[0], point[1] - centre[1]
    along, across = x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)
    return math.hypot(along / long, across / short) < 1


def shaped(draw: random.Random, is_positive: Callable[[Point], bool]) -> Classes:
    """Each class lies evenly in its own part of the unit square."""
    def points(count: int, positive: bool) -> list[Point]:
        found: list[Point] = []
        while len(found) < count:
            point = draw.random(), draw.random()
            if is_positive(point) == positive:
                found.append(point)
        return found
    return [(draw.gauss(x, BLUR), draw.gauss(y, BLUR)) for x, y in points(POSITIVES, True)], points(NEGATIVES, False)


def paw(draw: random.Random) -> Classes:
    """Two ellipses close together, and a smaller one apart."""
    parts = [((0.27, 0.68), 0.17, 0.09, 2.0), ((0.53, 0.72), 0.17, 0.09, 1.3), ((0.74, 0.25), 0.11, 0.07, 0.4)]
    return shaped(draw, lambda point: any(in_ellipse(point, *part) for part in parts))


def clover(draw: random.Random) -> Classes:
    """Five elliptic petals."""
    angles = [math.pi / 2 + petal * math.tau / 5 for petal in range(5)]
    petals = [((0.5 + 0.21 * math.cos(angle), 0.5 + 0.21 * math.sin(angle)), 0.21, 0.065, angle) for angle in angles]
    return shaped(draw, lambda point: any(in_ellipse(point, *petal) for petal in petals))


def subclus(draw: random.Random) -> Classes:
    """Five rectangles, each smaller than the one before."""
    boxes = [(0.14 + 0.18 * i, 0.3 - 0.05 * i) for i in range(5)]  # the middle, and half the height
    return shaped(draw, lambda point: any(abs(point[0] - x) < 0.04 and abs(point[1] - 0.5) < y for x, y in boxes))


def checkerboard(draw: random.Random) -> Classes:
    return shaped(draw, lambda point: (int(4 * point[0]) + int(4 * point[1])) % 2 == 1)


def moons(draw: random.Random) -> Classes:
    """Two interlocking half circles."""
    def arc(count: int, centre: Point, turn: float) -> list[Point]:
        angles = [turn + math.pi * draw.random() for _ in range(count)]
        return [(draw.gauss(centre[0] + math.cos(a), 0.2), draw.gauss(centre[1] + math.sin(a), 0.2)) for a in angles]
    return arc(POSITIVES, (1, 0.5), math.pi), arc(NEGATIVES, (0, 0), 0)


def pdfos_2012(draw: random.Random) -> Classes:
    """The example of the 2012 talk on PDFOS: two Gaussians with unit covariance."""
    def around(mean: float, count: int) -> list[Point]:
        return [(draw.gauss(mean, 1), draw.gauss(mean, 1)) for _ in range(count)]
    return around(2, 10), around(0, 100)


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    for make in moons, paw, clover, subclus, checkerboard, pdfos_2012:
        draw = random.Random(1)
        rows = [f"{x:.4f},{y:.4f},{label}\n" for label, points in zip(("positive", "negative"), make(draw))
                for x, y in points]
        draw.shuffle(rows)
        (folder / f"{make.__name__.replace('_', '-')}.csv").write_text("x,y,class\n" + "".join(rows))


if __name__ == "__main__":
    main()
