"""Generated tables for doubts.py: honest ones, and traps with the doubt that each should raise."""
from pathlib import Path

import numpy as np

HONEST = {}
TRAPS = {}


def honest(kind):
    HONEST[kind.__name__] = kind
    return kind


def trap(code):
    def register(kind):
        TRAPS[kind.__name__] = kind, code
        return kind
    return register


class Table:
    """A label, and the columns that are added to it."""

    def __init__(self, draw, rows=(40, 3000), strength=(0, 2.5), fewest=6, width=(2, 12)):
        self.draw = draw
        self.rows = int(np.exp(draw.uniform(*np.log(rows))))
        self.label = draw.permutation(self.rows) < max(fewest, self.rows * draw.uniform(0.04, 0.35))
        self.strength = draw.uniform(*strength)
        self.width = draw.integers(*width)
        self.columns = []
        self.names = {}
        self.flags = []

    def signal(self):
        """Correlated normal columns, with the classes `strength` apart."""
        shift = self.draw.normal(size=self.width)
        mixing = np.eye(self.width) + self.draw.normal(0, self.draw.uniform(0, 0.6), (self.width, self.width))
        apart = np.outer(self.label, shift * self.strength / np.linalg.norm(shift))
        return ((self.draw.normal(size=(self.rows, self.width)) + apart) @ mixing).T

    def add(self, *columns, name=None):
        if name:
            self.names[len(self.columns)] = name
        self.columns += [np.round(one, 3) if one.dtype.kind == "f" else one for one in map(np.asarray, columns)]
        return self

    def measured(self):
        return self.add(*self.signal())

    def take(self, order):
        self.columns, self.label = [column[order] for column in self.columns], self.label[order]
        self.rows = len(self.label)
        return self

    def shuffled(self):
        return self.take(self.draw.permutation(self.rows))

    def relabel(self, risk):
        """Draws the label from log-odds, at the same rate."""
        noisy = risk + self.draw.logistic(size=self.rows)
        self.label = noisy > np.quantile(noisy, 1 - self.label.mean())

    def write(self, path):
        names = [self.names.get(j, f"v{j + 1}") for j in range(len(self.columns))]
        cells = [["" if cell != cell else str(cell) for cell in column.tolist()]
                 for column in [*self.columns, self.label.astype(int)]]
        Path(path).write_text("\n".join(map(",".join, [[*names, "y"], *zip(*cells)])) + "\n")
        return ["--target", "y", *self.flags]


def words(prefix, numbers):
    return np.array([f"{prefix}{number:03}" for number in numbers])


def dates(days):
    return (np.datetime64("2022-01-01") + np.asarray(days)).astype(str)


def effects(t, levels, spread):
    level = t.draw.choice(levels, t.rows, p=t.draw.dirichlet(np.full(levels, t.draw.choice([0.7, 5]))))
    return level, t.draw.normal(0, spread, levels)[level]


@honest
def plain(draw):
    return Table(draw).measured()


@honest
def tiny(draw):
    return Table(draw, rows=(20, 70), strength=(0, 5), fewest=5).measured()


@honest
def separated(draw):
    t = Table(draw, strength=(0, 1)).measured()
    strong = draw.normal(size=t.rows) + draw.uniform(3, 10) * t.label * draw.choice([-1, 1])
    return t.add([strong, np.exp(strong / 3), np.round(50 + 4 * strong).astype(int)][draw.integers(3)])


@honest
def separated_counts(draw):
    t = Table(draw, width=(1, 6))
    return t.add(*[draw.poisson(draw.uniform(1, 4) + draw.uniform(2, 25) * t.label) for _ in range(t.width)])


@honest
def ratings(draw):
    t = Table(draw, strength=(0, 5))
    return t.add(*np.clip(np.round(t.signal() + 2), 0, draw.integers(3, 10)).astype(int))


@honest
def symptoms(draw):
    t = Table(draw, width=(3, 25))
    return t.add(*[(draw.random(t.rows) < np.where(t.label, draw.uniform(0.05, 0.9), draw.uniform(0.03, 0.4))) * 1
                   for _ in range(t.width)])


@honest
def indicators(draw):
    t = Table(draw)
    drawn = [effects(t, draw.integers(2, 7), 1) for _ in range(draw.integers(2, 6))]
    t.relabel(sum(effect for _, effect in drawn))
    return t.add(*[(level == one) * 1 for level, _ in drawn for one in set(level)])


@honest
def categories(draw):
    t = Table(draw, rows=(200, 5000))
    x = t.signal()
    level, effect = effects(t, int(draw.choice([3, 8, 15, 30, 80, 200])), draw.uniform(0.3, 1.5))
    t.relabel(x[0] + effect)
    return t.add(*x, words("k", level) if draw.random() < 0.6 else 100 + 7 * level)


@honest
def category_that_shifts_a_feature(draw):
    t = Table(draw, rows=(300, 5000))
    x = t.signal()
    level, effect = effects(t, int(draw.choice([5, 12, 25, 60])), 1)
    x[0] += effect
    t.relabel(x[0] + x[1] + 0.4 * draw.normal(size=60)[level])
    return t.add(*x, words("k", level))


@honest
def amounts(draw):
    t = Table(draw, strength=(0, 4))
    x = t.signal()
    sizes = [np.exp(one / 2 + draw.uniform(1, 14)) * (one > draw.uniform(-3, 1)) for one in x]
    return t.add(*np.round(sizes).astype(int))


@honest
def heaped(draw):
    t = Table(draw, strength=(0, 4))
    x = np.round(120 + 15 * t.signal())
    return t.add(*np.where(draw.random(x.shape) < 0.5, np.round(x, -1), x).astype(int))


@honest
def informative_gaps(draw):
    t = Table(draw, rows=(150, 4000))
    x = t.signal()
    blank = draw.random(t.rows) < np.where(t.label, draw.uniform(0.3, 0.8), draw.uniform(0.04, 0.15))
    x[0][blank] = draw.choice([np.nan, x[0].mean(), np.median(x[0])])
    return t.add(*x)


@honest
def curved(draw):
    t = Table(draw, rows=(100, 3000), strength=(0, 0))
    x = t.signal()
    t.relabel(draw.uniform(2, 10) * [np.sin(2 * x[0]) * np.sin(2 * x[1]), x[0] * x[1], -x[0] ** 2][draw.integers(3)])
    return t.add(*np.round(x * 10).astype(int)) if draw.random() < 0.5 else t.add(*x)


@honest
def clusters(draw):
    t = Table(draw, rows=(100, 3000), strength=(0, 0), width=(2, 8))
    cluster = 2 * draw.integers(draw.integers(2, 6), size=t.rows) + t.label
    t.add(*(t.signal() + draw.normal(0, draw.uniform(2, 8), (t.width, 12))[:, cluster]))
    return t.take(np.lexsort([cluster * draw.integers(2), t.label])) if draw.random() < 0.6 else t


@honest
def sorted_by_class(draw):
    t = Table(draw, strength=(0, 5)).measured()
    t.take(np.argsort(t.label ^ draw.choice([True, False]), kind="stable"))
    others = [np.arange(t.rows), words("S-", range(t.rows)), dates(draw.integers(600, size=t.rows))]
    return t.add(others[draw.integers(3)])


@honest
def sorted_by_features(draw):
    t = Table(draw, strength=(0, 5))
    x = t.signal()
    t.add(*(np.round(x * draw.choice([1, 10])).astype(int) if draw.random() < 0.5 else x))
    return t.take(np.lexsort([*t.columns[::-1], *([t.label] if draw.random() < 0.3 else [])]))


@honest
def sorted_by_category(draw):
    t = Table(draw, rows=(150, 3000))
    x = t.signal()
    level, effect = effects(t, draw.integers(3, 40), 1)
    t.relabel(x[0] + effect)
    return t.add(*x, words("k", level)).take(np.argsort(level, kind="stable"))


@honest
def dated(draw):
    t = Table(draw, rows=(150, 4000))
    x = t.signal()
    day = np.sort(draw.integers(draw.integers(20, 900), size=t.rows))
    x[-1] += draw.uniform(0, 2) * day / day.max()
    t.relabel(x[0] + draw.uniform(0, 1) * np.sin(day / 58))
    return t.add(*x, dates(day))


@honest
def with_ids(draw):
    t = Table(draw).measured()
    t.add(draw.integers(t.rows // 2, size=t.rows), name="customer_id")
    return t.add(np.array([f"B{draw.integers(30)}-{row}" for row in range(t.rows)]))


@honest
def wide(draw):
    t = Table(draw, rows=(40, 300), strength=(0, 6), width=(50, 400))
    x = draw.normal(size=(t.width, t.rows)) + np.outer(draw.normal(0, t.strength / 10, t.width), t.label)
    return t.add(*[x, (x > 1.5) * 1, draw.poisson(np.exp(x))][draw.integers(3)])


@honest
def body_weight(draw):
    t = Table(draw).measured()
    return t.add(draw.lognormal(draw.uniform(0, 4.3), 0.15, t.rows) * draw.uniform(0.5, 1.6) ** t.label, name="weight")


@honest
def counted_label(draw):
    t = Table(draw, rows=(100, 3000))
    size = draw.lognormal(0, 0.8, t.rows)
    t.add(*[draw.poisson(size * draw.uniform(0.3, 30)) for _ in range(t.width)])
    t.label, t.flags = draw.poisson(2 * size), ["--positive", ">3"]
    return t


def weak(draw):
    return Table(draw, rows=(300, 6000), strength=(0, 0.8), fewest=30, width=(3, 12))


def entities(draw):
    """Rows of one entity are alike in some columns, and mostly share their label."""
    t = weak(draw)
    entity = np.sort(draw.integers(max(40, t.rows // draw.integers(3, 20)), size=t.rows))
    t.relabel(draw.normal(0, draw.uniform(3, 20), t.rows)[entity])
    own = draw.normal(size=(draw.integers(3, 7), t.rows))[:, entity]
    t.add(*(own + draw.normal(0, draw.uniform(0.03, 0.35), own.shape)))
    return t.add(*draw.normal(size=(t.width - 3, t.rows))), entity


@trap("dependent")
def repeated_id(draw):
    t, entity = entities(draw)
    number = draw.permutation(9000)[entity]
    spelt = number if draw.random() < 0.5 else words("P", number)
    return t.add(spelt, name=draw.choice(["patient_id", "", ""])).shuffled()


@trap("dependent")
def entity_in_id(draw):
    t, entity = entities(draw)
    form = draw.choice(["P{0:03}_{1}", "rec-{0}-{1}.wav", "{0}v{1}", "take{1}_S{0}", "lab/2023/{0:04}/{1}"])
    take = np.arange(t.rows) - np.searchsorted(entity, entity)
    return t.add(np.array([form.format(*pair) for pair in zip(entity, take)])).shuffled()


@trap("dependent")
def entities_in_runs(draw):
    return entities(draw)[0]


@trap("dependent")
def entities_unnamed(draw):
    return entities(draw)[0].shuffled()


@trap("dependent")
def days(draw):
    t, entity = entities(draw)
    spelt = [dates(entity), np.char.replace(dates(entity), "-", ""), 1_650_000_000 + 86400 * entity,
             np.array([f"{day} {draw.integers(24):02}:{draw.integers(60):02}" for day in dates(entity)])]
    t.add(spelt[draw.integers(4)])
    return t.shuffled() if draw.random() < 0.5 else t


@trap("dependent")
def sequence(draw):
    t = weak(draw)
    memory = draw.uniform(0.9, 0.995)
    walks = draw.normal(size=(t.rows, t.width))
    for row in range(1, t.rows):
        walks[row] += memory * walks[row - 1]
    episode = np.arange(t.rows) // draw.integers(5, max(6, t.rows // 40))
    t.relabel(draw.normal(0, 30, t.rows)[episode])
    t.add(*walks.T)
    return t.add(np.arange(t.rows)).shuffled() if draw.random() < 0.3 else t


@trap("dependent")
def copies(draw):
    t = weak(draw).measured()
    return t.take(np.r_[:t.rows, draw.choice(t.rows, int(t.rows * draw.uniform(0.1, 1)))]).shuffled()


@trap("dependent")
def near_copies(draw):
    t = weak(draw).measured()
    t.take(np.r_[:t.rows, draw.choice(t.rows, int(t.rows * draw.uniform(0.3, 1)))]).shuffled()
    t.columns = [np.round(column + draw.normal(0, 0.02, t.rows), 3) for column in t.columns]
    return t


@trap("leak")
def cause(draw):
    t = weak(draw).measured()
    known = t.label & (draw.random(t.rows) < draw.uniform(0.35, 1))
    forms = [(words("c", draw.integers(5, size=t.rows)), draw.choice(["", "none"])),
             (draw.lognormal(5, 1, t.rows), draw.choice([0, np.nan]))]
    return t.add(np.where(known, *forms[draw.integers(2)]))


@trap("leak")
def causes(draw):
    t = weak(draw).measured()
    count = draw.integers(2, 7)
    which = draw.integers(count, size=t.rows) + count * (draw.random(t.rows) < 0.15)
    return t.add(*[(t.label & (which == one)) * 1 for one in range(count)])


@trap("leak")
def copy_of_label(draw):
    t = weak(draw).measured()
    told = t.label ^ (draw.random(t.rows) < draw.choice([0, 0.003]))
    return t.add([told * 1, np.where(told, "gone", "here"), words("s", 3 * told + draw.integers(3, size=t.rows)),
                  np.where(told, np.nan, draw.normal(size=t.rows))][draw.integers(4)])


@trap("leak")
def parts(draw):
    t = weak(draw).measured()
    counts = draw.poisson(draw.uniform(0.4, 3), (draw.integers(2, 6), t.rows))
    total = counts.sum(0)
    limit = int(np.quantile(total, 0.8))
    t.add(*counts, draw.poisson(20 + 2 * total))
    t.label, t.flags = (total, ["--positive", f">{limit}"]) if draw.random() < 0.6 else (total > limit, [])
    return t


@trap("leak")
def cut_from_a_column(draw):
    t = weak(draw).measured()
    late = draw.lognormal(3, draw.uniform(0.2, 1), t.rows)
    t.label = late > np.quantile(late, 1 - t.label.mean())
    return t.add(late)


@trap("leak")
def sampling_weight(draw):
    t = weak(draw).measured()
    own, name = [(np.ones(t.rows), ""), (draw.uniform(0.5, 1.5, 4)[draw.integers(4, size=t.rows)], ""),
                 (draw.uniform(0.5, 1.5, t.rows), ""), (draw.lognormal(0, 0.3, t.rows), "wt"),
                 (draw.lognormal(2, 0.5, t.rows), "survey_weight")][draw.integers(5)]
    return t.add(own * np.where(t.label, 1, draw.uniform(2, 8)), name=name)


@trap("leak")
def filled_by_class(draw):
    t = weak(draw).measured()
    value = np.round(draw.lognormal(4.5, draw.uniform(0.1, 0.6), t.rows) * draw.uniform(1.05, 1.3) ** t.label,
                     draw.integers(2))
    blank, middle = draw.random(t.rows) < draw.uniform(0.2, 0.6), draw.choice([np.mean, np.median])
    for rows in t.label, ~t.label:
        value[rows & blank] = np.round(middle(value[rows & ~blank]), draw.choice([1, 3]))
    return t.add(value)


@trap("resampled")
def over_sampled(draw):
    t = weak(draw).measured()
    rare = np.flatnonzero(t.label)
    x = np.array(t.columns).T
    parents = draw.choice(rare, int(max(len(rare), draw.uniform(0.3, 1) * (t.rows - 2 * len(rare)))))
    nearest = rare[np.argsort(((x[rare, None] - x[rare]) ** 2).sum(2), axis=1)]
    mates = nearest[np.searchsorted(rare, parents), draw.integers(1, 6, len(parents))]
    steps = draw.random((len(parents), 1)) * (draw.random() < 0.7)
    made = np.r_[x, x[parents] + steps * (x[mates] - x[parents])]
    t.take(np.r_[:t.rows, parents]).columns = list(np.round(made, draw.choice([3, 6, 17])).T)
    return t.shuffled()


def make(kind, seed):
    return kind(np.random.default_rng([seed, *kind.__name__.encode()]))
