"""Sets up .venv-peers, so that the peers are no dependency of tablegraph."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

from measuring import ROOT

FOLDER = ROOT / ".venv-peers"
PACKAGES = (
    "torch==2.13.0",
    "transformers==5.27.1",
    "rapidocr==3.10.0",
    "onnxruntime==1.32.0",
    "pdfplumber==0.11.11",
    "camelot-py==2.1.0",
    "pymupdf4llm==2.2",
    "beautifulsoup4",
    "pypdfium2",
    "xlsxwriter",
)
# Each peer asks for another build of OpenCV, and all builds install as cv2. The fullest one goes in last.
PACKAGES_WITHOUT_DEPENDENCIES = ("rapid-table==0.3.0", "img2table==2.0.0", "opencv-contrib-python-headless")


def peers_python() -> Path:
    """The environment's interpreter. The first call installs the packages."""
    python, record = FOLDER / "bin" / "python", FOLDER / "installed.txt"
    wanted = "\n".join(PACKAGES + PACKAGES_WITHOUT_DEPENDENCIES)
    if not record.exists() or record.read_text() != wanted:
        print(f"Installing the peers into {FOLDER}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", FOLDER], check=True)
        for arguments in (PACKAGES, ("--no-deps", "--force-reinstall", *PACKAGES_WITHOUT_DEPENDENCIES)):
            subprocess.run([python, "-m", "pip", "install", "--quiet", *arguments], check=True, stdout=sys.stderr)
        record.write_text(wanted)
    return python
