import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "docs" / "example.png"
NO_SOCKETS = "import sys; sys.addaudithook(lambda event, _: event.startswith('socket.') and sys.exit(event))\n"


@pytest.mark.parametrize(
    "script",
    [
        "import tablegraph; assert tablegraph.extract(sys.argv[1])[0].to_pandas().size",
        "from tablegraph.cli import main; sys.exit(main(['extract', sys.argv[1], '-o', 'out/', '--format', 'xlsx']))",
    ],
    ids=["python", "command"],
)
def test_a_run_opens_no_socket_and_leaves_nothing_in_a_new_home_folder(tmp_path, script):
    home = tmp_path / "home"
    home.mkdir()
    # ONNX Runtime keeps quiet by itself where it takes the machine for a build server.
    kept = {name: value for name, value in os.environ.items() if name in ("PATH", "PYTHONPATH", "SYSTEMROOT")}
    environment = kept | {"HOME": str(home), "USERPROFILE": str(home)}
    subprocess.run([sys.executable, "-c", NO_SOCKETS + script, EXAMPLE], env=environment, cwd=tmp_path, check=True)
    assert list(home.rglob("*")) == []
