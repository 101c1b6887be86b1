"""How often honest tables are stopped, and how often traps are caught: doubts.py PROGRAM [--first SEED] [--each COUNT].

Each kind of table is drawn at many sizes and strengths, and its columns have neutral names.
The thresholds of the audit were chosen on seeds below 2000.
"""
import argparse
import json
import subprocess
import tempfile

from doubt_tables import HONEST, TRAPS, make


def examine(program, table):
    """The codes of the doubts, and whether rows were grouped."""
    with tempfile.TemporaryDirectory() as scratch:
        flags = table.write(f"{scratch}/t.csv")
        found = json.loads(subprocess.check_output([program, "inspect", f"{scratch}/t.csv", *flags, "--json"]))
    return {finding["code"] for finding in found["findings"] if finding["level"] == "doubt"}, bool(found["groups"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--first", type=int, default=2000)
    parser.add_argument("--each", type=int, default=25)
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.each)
    stopped = grouped = caught = 0
    for name, kind in HONEST.items():
        results = [examine(options.program, make(kind, seed)) for seed in seeds]
        stops, groups = sum(bool(doubts) for doubts, _ in results), sum(has_groups for _, has_groups in results)
        stopped, grouped = stopped + stops, grouped + groups
        print(f"honest {name:32} stopped {stops:3}, grouped {groups:3} of {len(seeds)}", flush=True)
    for name, (kind, code) in TRAPS.items():
        results = [examine(options.program, make(kind, seed)) for seed in seeds]
        count = sum(code in doubts or (code == "dependent" and has_groups) for doubts, has_groups in results)
        caught += count
        print(f"trap   {name:32} caught  {count:3} of {len(seeds)}", flush=True)
    print(f"Of {len(HONEST) * len(seeds)} honest tables {stopped} were stopped and {grouped} grouped. "
          f"Of {len(TRAPS) * len(seeds)} traps {caught} were caught.")


if __name__ == "__main__":
    main()
