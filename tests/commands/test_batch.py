import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import dask
import distributed  # noqa: F401 (it brings the settings that a test changes)
import pytest

import sitegrove
from sitegrove.api.batch_cluster import open_client, run_jobs
from sitegrove.api.batch_jobs import Choice, Job, plan_jobs
from sitegrove.store import Store
from sitegrove_loaders.errors import SitegroveError, SitegroveWarning
from sketch import html, write_site
from sources.making import packed, response, write


def states(done):
    return {row["site"]: row["state"] for row in json.loads(done.stdout)}


def test_a_bad_site_stops_nothing_and_a_second_run_does_what_is_missing(cli, tmp_path, site_name):
    good, bad = f"{site_name}-good", f"{site_name}-bad"
    write_site(tmp_path / good, {"/": html("Good")})
    (tmp_path / bad).mkdir()
    archived = [f"{site_name}-{n}.test" for n in range(2)]
    (tmp_path / "all.warc.gz").write_bytes(packed(*(response(f"http://{h}/", h) for h in archived)))
    listing = tmp_path / "sites.txt"
    listing.write_text(f"# ours\r\n{good}\r\n\r\n{bad}\r\nall.warc.gz\r\n")
    stored, kept = (dict.fromkeys([good, *archived], state) for state in ("stored", "kept"))
    done = cli("batch", listing, "--json", "--workers", "1", check=False)
    assert (done.returncode, states(done)) == (1, stored | {bad: "failed"})
    write_site(tmp_path / bad, {"/": html("Mended")})
    with (tmp_path / "all.warc.gz").open("ab") as archive:
        archive.write(packed(response(f"http://{archived[0]}/new/", "Later", day="2024-06-01")))
    later = {bad: "stored", archived[0]: "stored"}
    assert states(cli("batch", listing, "--json", "--workers", "1")) == kept | later


def test_sites_that_would_share_a_name_get_their_own_in_any_order():
    urls = ["http://site.test/a/", "http://www.site.test/a/", "http://other.test/"]
    jobs = plan_jobs([*urls, urls[0]], Choice(), len)
    assert len({job.site for job in jobs}) == len(jobs) == 3
    assert jobs[0].lane == jobs[1].lane != jobs[2].lane
    assert jobs[2].site == "other.test"
    assert plan_jobs(urls[::-1], Choice(), len) == jobs[::-1]


def test_a_site_that_kills_its_worker_takes_no_other_with_it():
    def task(job):
        if job.site == "deadly":
            os._exit(1)
        return signal.getsignal(signal.SIGINT)

    jobs = [Job("deadly", ""), Job("harmless", "")]
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),  # for fewer restarts
        open_client(None, 1, len) as client,
    ):
        said = {job.site: message for job, message in run_jobs(client, task, jobs)}
    assert "worker died" in said["deadly"]
    assert said["harmless"] == signal.SIG_IGN  # Ctrl-C is left to the process that leads


@contextmanager
def dask_process(*arguments):
    command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1"]
    command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def test_sites_share_a_host_politely_and_survive_a_killed_worker(cli, neo4j, tmp_path, site_name):
    asked, workers, kill_once = [], [], threading.Lock()

    class Sites(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path.startswith(f"/{site_name}"):
                asked.append(self.path.split("/")[1])
                if self.path.endswith("/b") and kill_once.acquire(blocking=False):
                    workers[0].kill()
                    workers.append(spare.__enter__())
            is_page = site_name in self.path and self.path.endswith(("/", "/a", "/b", "/c"))
            self.send_response(200 if is_page else 404)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            title = {"a": "Apples", "b": "Beans", "c": "Cress"}.get(self.path[-1], "Garden")
            self.wfile.write(html(title, "a", "b", "c").encode())

        def log_message(self, *_):
            pass

    file = tmp_path / "scheduler.json"
    worker = ["worker", "--scheduler-file", file, "--no-nanny", "--nthreads"]
    spare = dask_process(*worker, 1)
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Sites) as web,
        dask_process("scheduler", "--port", 0, "--scheduler-file", file) as scheduler,
        dask_process(*worker, 2) as first,
    ):
        workers.append(first)
        threading.Thread(target=web.serve_forever, daemon=True).start()
        while not (file.exists() and file.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.1)
        urls = [f"http://127.0.0.1:{web.server_port}/{site_name}-{n}/" for n in range(2)]
        address = json.loads(file.read_text())["address"]
        try:
            done = cli("batch", *urls, "--scheduler", address, "--delay", "0", "--json")
        finally:
            spare.__exit__(None, None, None)
            web.shutdown()

        lines = []
        with open_client(address, 1, lines.append) as client:
            threading.Timer(0.2, scheduler.kill).start()
            with pytest.raises(SitegroveError, match="scheduler was lost"):
                list(run_jobs(client, str, [Job("waiting", "")]))
        assert lines == [f"Waiting for a worker to join {address}"]

    assert len(workers) == 2 and asked == sorted(asked)
    with Store(neo4j) as store:
        kept = [[info.pages for info in store.delete(site)] for site in states(done)]
    assert kept == [[4], [4]]


def test_a_lone_source_is_one_site():
    assert [job.site for job in plan_jobs("http://site.test/", Choice(), len)] == ["site.test"]


def test_a_port_that_is_no_scheduler_is_given_up(cli, tmp_path, site_name):
    folder = write_site(tmp_path / site_name, {"/": html("Home")})
    with socket.create_server(("127.0.0.1", 0)) as mute:
        address = f"tcp://127.0.0.1:{mute.getsockname()[1]}"
        done = cli("batch", folder, "--scheduler", address, "--quiet", check=False)
    assert done.stderr == f"Error: No Dask scheduler answers at {address}.\n"


def test_an_archived_site_has_one_name_and_a_job_for_each_crawl(tmp_path):
    files = {
        "b-1.warc": response("/", "Home", day="2021-01-01")
        + response("/~ada/", "Ada", day="2021-01-01"),
        "b-2.warc": response("/more", "More", day="2021-01-01")
        + response("https://video.test/embed/1", "Player", day="2021-01-01"),
        "a.warc": b"".join(
            response(f"http://www.site.test/docs/{n}", "Doc", day="2020-01-01") for n in "ab"
        ),
    }
    sources = [write(tmp_path, files) / name for name in files]
    with pytest.warns(SitegroveWarning) as said:
        jobs = plan_jobs(sources, Choice(min_pages=2, prefix="town-"), len)
    assert [(job.site, job.taken_at[:4], len(job.source)) for job in jobs] == [
        ("town-site.test", "2020", 1),
        ("town-site.test", "2021", 2),
    ]
    assert ["video.test" in str(said[0].message), "~ada" in str(said[1].message)] == [True, True]


def test_a_series_stores_each_year_once(neo4j, tmp_path, site_name):
    years = {
        f"{year}.warc": response("/", str(year), day=f"{year}-06-01") for year in (2019, 2020, 2021)
    }
    write(tmp_path, years)
    sitegrove.analyze(tmp_path, site=site_name, every="year", since="2020", as_of="2020")
    with pytest.warns(SitegroveWarning, match="kept as a past one"):
        sitegrove.analyze(tmp_path, site=site_name, every="year")
    with Store(neo4j) as store:
        assert [info.taken_at[:4] for info in store.snapshots(site_name)] == [
            "2021",
            "2020",
            "2019",
        ]
        store.delete(site_name)
