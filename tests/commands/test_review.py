import signal
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from review_samples import result, write_result, write_scan
from tablegraph.cli import main


def test_it_prints_a_loopback_address_that_works_and_stops_on_ctrl_c(tmp_path):
    write_scan(tmp_path / "scans/sub/sales.pdf")
    assert main(["extract", str(tmp_path / "scans"), "-o", str(tmp_path / "out"), "--threads", "1"]) == 0
    program = (
        "import signal, sys, tablegraph.cli;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"  # which a job in the background lacks
        "sys.exit(tablegraph.cli.main())"
    )
    command = [sys.executable, "-c", program, "review", tmp_path / "out", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            assert b"tablegraph review" in build_opener(ProxyHandler({})).open(address).read()
        finally:
            server.send_signal(signal.SIGINT)
        messages = server.stderr.read()
    assert server.returncode == 0
    assert f"--inputs {tmp_path / 'scans'}\n" in messages and "token=" not in messages


@pytest.mark.parametrize(
    ("arguments", "words"),
    [("missing", "is no folder"), ("empty", "found no image"), (". --inputs missing", "is no folder")],
)
def test_a_wrong_folder_gets_one_message(tmp_path, monkeypatch, capsys, arguments, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    assert main(["review", *arguments.split()]) == 1
    assert words in capsys.readouterr().err


def test_a_busy_port_and_a_missing_extra_get_their_remedies(tmp_path, monkeypatch, capsys):
    write_result(tmp_path / "sales.json", result())
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["review", str(tmp_path), "--port", str(taken.getsockname()[1])]) == 1
    monkeypatch.setitem(sys.modules, "flask", None)
    assert main(["review", str(tmp_path)]) == 1
    messages = capsys.readouterr().err
    assert "leave --port out" in messages and "[review]" in messages
