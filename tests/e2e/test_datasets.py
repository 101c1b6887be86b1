"""The catalogue, with downloads from a server on loopback."""
import csv
import hashlib
import http.server
import json
import shutil
import socket
import threading
import time
from pathlib import Path

import pytest
from support import BUILD, PROGRAM, SOURCE, read_csv, shared, skewbench, write_blobs

with open(SOURCE / "datasets/catalogue.tsv", encoding="utf-8", newline="") as table:
    CATALOGUE = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def inspect(*arguments, **options):
    return json.loads(skewbench("inspect", *arguments, "--json", **options).stdout)


def cached():
    return [path for path in Path("cache").rglob("*") if path.is_file()]


def go_online(monkeypatch, port):
    monkeypatch.delenv("SKEWBENCH_OFFLINE")
    monkeypatch.setenv("SKEWBENCH_MIRROR", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.times.append(time.monotonic())
        status, length, body, *headers = self.server.first.pop(0) if self.server.first else self.server.answer
        self.send_response(status)
        for header in [("Content-Length", str(length)), *headers]:
            self.send_header(*header)
        self.end_headers()
        if body is None:
            self.rfile.read()  # stalls until the client hangs up
        else:
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    """Serves the sets `toy` and `toy2` to `toy5` to `server.program`, a copy of the program whose catalogue has them.
    It gives the answers in `server.first`, and then `server.answer`."""
    body = write_blobs("served.csv").read_bytes()
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.answer, server.requests = body, (200, len(body), body), []
        server.first, server.times = [], []
        Path("copy/bin").mkdir(parents=True)
        server.program = Path(shutil.copy(PROGRAM, "copy/bin")).resolve()
        shutil.copytree(BUILD / "share/skewbench/datasets", "copy/share/skewbench/datasets")
        with open("copy/share/skewbench/datasets/catalogue.tsv", "a") as file:
            for name in "toy", "toy2", "toy3", "toy4", "toy5":
                entry = dict(name=name, file=f"toys/{name}.csv", sha256=hashlib.sha256(body).hexdigest(),
                             url=f"http://127.0.0.1:{server.server_port}/origin.csv")
                file.write("\t".join(entry.get(key, "") for key in CATALOGUE[0]) + "\n")
        go_online(monkeypatch, server.server_port)
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield server
        server.shutdown()


def test_a_set_is_downloaded_once_and_again_if_its_copy_is_altered(server):
    assert "Downloading toy" in skewbench("datasets", "fetch", "toy", program=server.program).stderr
    assert inspect("toy", program=server.program)["rows"] == 100
    assert server.requests == ["/toys/toy.csv"]
    [copy] = cached()
    copy.write_bytes(server.body[:-100])
    assert inspect("toy", program=server.program)["rows"] == 100
    assert copy.read_bytes() == server.body


def test_without_a_mirror_the_catalogues_address_is_used(server, monkeypatch):
    monkeypatch.delenv("SKEWBENCH_MIRROR")
    skewbench("datasets", "fetch", "toy", program=server.program)
    assert server.requests == ["/origin.csv"]


@pytest.mark.parametrize("fault, cause", [("altered", "SHA"), ("cut", "failed"), ("gone", "404"), ("huge", "limit")])
def test_a_bad_download_never_lands_in_the_cache(server, fault, cause):
    body = server.body
    server.answer = {"altered": (200, len(body), body.replace(b"1", b"2")), "cut": (200, len(body), body[:500]),
                     "gone": (404, 0, b""), "huge": (200, 1 << 40, b"")}[fault]
    assert cause in skewbench("datasets", "fetch", "toy", program=server.program, status=1).stderr
    assert cached() == []


def test_a_busy_server_is_asked_again_after_the_pause_that_it_names(server):
    server.first = [(429, 0, b"", ("Retry-After", "2")), (503, 0, b"")]
    said = skewbench("datasets", "fetch", "toy", program=server.program).stderr
    assert said.count("Trying again") == 2 and "429" in said and len(cached()) == 1
    assert server.times[1] - server.times[0] >= 2


def test_a_long_wait_is_neither_made_nor_ignored(server):
    server.first = [(429, 0, b"", ("Retry-After", "3600"))]
    assert "3600 s" in skewbench("datasets", "fetch", "toy*", program=server.program, status=1).stderr
    assert len(server.requests) == 1


def test_a_stall_in_one_transfer_costs_no_set(server):
    server.first = [(200, len(server.body), None)]
    skewbench("datasets", "fetch", "toy*", program=server.program)
    assert len(cached()) == 5


@pytest.mark.parametrize("answer, requests", [((200, 9, b"cut"), 3 * 2), ((404, 0, b""), 5)])
def test_a_host_is_given_up_after_three_sets_unless_they_are_merely_absent(server, answer, requests):
    server.answer = answer
    skewbench("datasets", "fetch", "toy*", program=server.program, status=1)
    assert len(server.requests) == requests


def test_nothing_is_requested_offline(server, monkeypatch):
    monkeypatch.setenv("SKEWBENCH_OFFLINE", "1")
    assert "SKEWBENCH_OFFLINE" in skewbench("datasets", "fetch", "toy", program=server.program, status=1).stderr
    assert server.requests == []


@pytest.mark.parametrize("stalls", [False, True])
def test_a_host_that_refuses_or_stalls_is_tried_once(monkeypatch, stalls):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        if stalls:
            unheard.listen()  # the connection is made and never answered, so only the time-out ends it
        go_online(monkeypatch, unheard.getsockname()[1])
        said = skewbench("datasets", "fetch", "keel/*", status=1).stderr
    assert (said.count("Downloading"), said.count("the download failed")) == (1, 100)
    assert ("too slow" in said) == stalls and cached() == []


@pytest.mark.parametrize("name, status", [("pima", 1), ("adi", 0)])
def test_a_run_goes_on_without_a_set_that_is_not_at_hand(name, status):
    Path("study.toml").write_text(f'data = ["haberman", "{name}"]\n[classifiers]\nsvm = {{}}\n')
    assert name in skewbench("run", "study.toml", "-o", "out", status=status).stderr
    assert any(row["dataset"] == "haberman" and row["mean"] for row in read_csv("out/summary.csv"))


def test_a_run_with_no_set_at_hand_fails():
    assert "nothing to compute" in skewbench("run", "adi", "-o", "out", status=1).stderr


@pytest.mark.parametrize("command", [["inspect"], ["run", "--classifier", "logistic", "-o", "out"]])
def test_a_dash_reads_standard_input(command):
    done = skewbench(*command, "-", input=write_blobs("blobs.csv").read_text())
    assert "20 rows" in done.stdout + done.stderr


def test_a_set_with_no_public_copy_loads_once_it_is_supplied(monkeypatch, tmp_path):
    assert "no public copy" in skewbench("datasets", "fetch", "tornado").stderr
    write_blobs("tornado.txt")
    monkeypatch.setenv("SKEWBENCH_DATA", str(tmp_path))
    assert inspect("tornado")["positives"] == 20


def test_options_override_the_catalogue_and_a_folder_does_not_hide_a_name():
    Path("glass").mkdir()
    types = [row["Type"] for row in read_csv(SOURCE / "datasets/glass.csv")]
    assert inspect("glass")["positives"] == types.count("7")
    found = inspect("glass", "--positive", "2", "--drop", "Fe")
    assert (found["positives"], found["features"]) == (types.count("2"), 8)
    found = inspect("glass", "--multiclass")
    assert found["classes"] == [{"name": name, "rows": types.count(name)} for name in sorted(set(types))]
    assert inspect("haberman", "--multiclass") == inspect("haberman")


def test_the_list_has_every_set_and_its_status():
    lines = {line.split()[0]: line for line in skewbench("datasets", "list").stdout.splitlines()[1:]}
    assert list(lines) == [entry["name"] for entry in CATALOGUE]
    assert "bundled" in lines["glass"] and "withdrawn" in lines["pima"] and "not public" in lines["adi"]


@pytest.mark.parametrize("bundled", [True, False])
def test_each_public_set_has_its_listed_counts_and_hash(bundled, monkeypatch):
    folder = SOURCE / "datasets" if bundled else shared("data/mirror")
    monkeypatch.setenv("SKEWBENCH_DATA", str(folder))
    for entry in CATALOGUE:
        if entry["sha256"] and bundled == (not entry["url"]):
            assert hashlib.sha256((folder / entry["file"]).read_bytes()).hexdigest() == entry["sha256"]
            found = inspect(entry["name"])
            found["classes"] = len(found["classes"])
            for count in "rows", "features", "positives" if entry["positives"] else "classes":
                assert found[count] == int(entry[count]), entry["name"]
            assert not found["warnings"]
