"""The file itself. tests/review/test_report_page.py opens it in a browser."""

import io
import re
import subprocess
import sys

import numpy as np

from review_samples import HOSTILE, result
from tablegraph.writers.report import Report, draw_section


def test_the_report_is_one_file_in_which_text_stays_text():
    report, file = Report(io.BytesIO()), io.BytesIO()
    report.add(HOSTILE, draw_section(result([[HOSTILE, "1"]]), np.full((400, 600), 255, np.uint8), 1))
    report.note(HOSTILE, "not Unicode \udcff")
    report.write(file)
    page = file.getvalue().decode()
    assert page.count("&lt;img src=x") == 3 and "<img" not in page
    assert set(re.findall(r"https?://[^\"]*", page)) == {"http://www.w3.org/2000/svg"}  # a name, not an address


def test_the_report_needs_no_flask():
    program = "import sys; sys.modules['flask'] = sys.modules['werkzeug'] = None; import tablegraph.writers.report"
    subprocess.run([sys.executable, "-c", program], check=True)
