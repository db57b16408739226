"""A scheduler and worker processes of the test's own, on the loopback address and with no dashboard."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE
from unittest.mock import patch

import psutil
import pytest
from distributed import Client, LocalCluster

from drawn_scans import draw_scans, extract
from tablegraph.batch import cluster

LOOPBACK = "127.0.0.1"
PATIENCE_SECONDS = 300
# Runs the command, notes each address that it names, and stops any call before it can reach another machine.
# As it saves its first result, it says so and waits for a line.
WATCHED_COMMAND = f"""
import json, sys
hosts = set()
def watch(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith("long0.json"):
        print("midway", flush=True)
        sys.stdin.readline()
    if event in ("socket.connect", "socket.sendto", "socket.bind", "socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0] if "get" in event else arguments[1][0]
        hosts.add(host)
        if host != {LOOPBACK!r}:
            raise OSError(f"{{host}} is not the scheduler")
sys.addaudithook(watch)
from tablegraph.batch import cluster
from tablegraph.cli import main
cluster.CONNECT_SECONDS = {PATIENCE_SECONDS}
status = main()
print(json.dumps(sorted(hosts)))
sys.exit(status)
"""


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def local_addresses(*processes):
    return {link.laddr for process in processes for link in process.net_connections()}


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_a_local_runs_files_and_nothing_goes_elsewhere(tmp_path, monkeypatch):
    place = {"host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0", "worker_dashboard_address": None}
    of_other_tests = local_addresses(psutil.Process())
    with (
        patch.dict(os.environ),  # to which Dask adds its workers' settings
        LocalCluster(n_workers=2, threads_per_worker=2, scheduler_kwargs={"dashboard": False}, **place) as workers,
        Client(workers) as client,
    ):
        monkeypatch.chdir(tmp_path)  # which is not the workers' folder
        draw_scans()
        for number in range(12):
            shutil.copy("long.tif", f"scans/long{number}.tif")
            shutil.copy("words/long.json", f"words/long{number}.json")
        processes = [psutil.Process(pid) for pid in client.run(os.getpid).values()]
        assert {address.ip for address in local_addresses(psutil.Process(), *processes) - of_other_tests} == {LOOPBACK}
        options = f"extract scans --cropped --words words -o remote --scheduler {workers.scheduler_address}"
        command = [sys.executable, "-c", WATCHED_COMMAND, *options.split()]
        with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True) as run:
            assert run.stdout.readline() == "midway\n"
            processes[0].kill()
            was_midway = not Path("remote/scan.json").exists()
            hosts, messages = run.communicate("\n", PATIENCE_SECONDS)
        client.wait_for_workers(2, PATIENCE_SECONDS)  # a cluster that is still replacing a worker is slow to close
    assert (run.returncode, messages, was_midway) == (0, "Read 13 of 13 inputs.\n", True)
    assert json.loads(hosts) == [LOOPBACK]
    assert extract("scans -o local --threads 1") == 0
    assert files_in("remote") == files_in("local")


def test_an_absent_scheduler_gives_one_message(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    draw_scans()
    with socket.socket() as unanswered:
        unanswered.bind((LOOPBACK, 0))
        assert extract(f"scans -o out --scheduler tcp://{LOOPBACK}:{unanswered.getsockname()[1]}") == 1
    assert capsys.readouterr().err.startswith("error: no Dask scheduler answers")
