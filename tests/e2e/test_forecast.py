"""What a run says of its memory before it starts."""
import re
import resource

from support import skewbench, write_blobs

LONG = ["--repeats", 20, "--allow", "all", "--dry-run", "-j", 1]


def test_a_trial_that_runs_out_of_memory_is_told():
    write_blobs("a.csv", 5000, 35000)
    with open("own.py", "w") as file:
        file.write("class Hog:\n    def fit_resample(self, X, y):\n        raise MemoryError\n")
    said = skewbench("run", "a.csv", "--classifier", "logistic", "--sampler", "none", "--sampler", "python=own.py:Hog",
                     *LONG).stderr
    assert re.search(r"memory ran out for python\+logistic \(\d+ rows\)\. ", said)


def test_the_room_of_a_worker_is_within_ulimit():
    write_blobs("a.csv", 5000, 35000)
    cap = lambda: resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))  # noqa: E731
    said = skewbench("run", "a.csv", "--sampler", "random-over:rate=300000%", "--classifier",
                     "tree:max_depth=1", *LONG, preexec_fn=cap).stderr
    assert re.search(r"room for 0\.[0-4] GB, and may need more for random-over", said)
