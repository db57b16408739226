"""A small table as scans with their words, for tests of the commands that write results."""

import json
from pathlib import Path

import PIL.Image
import PIL.ImageDraw

from tablegraph.cli import main

ROWS = [["Region", "Sales", "Change"], ["Zürich", "120", "-3.5"], ["North", "98", "1.2"], ["South", "143", "0.7"]]


def draw_scans():
    """Puts scans/scan.png, the five pages of long.tif, and their words into the working folder."""
    picture, words = PIL.Image.new("L", (400, 150), 255), []
    draw = PIL.ImageDraw.Draw(picture)
    for row, texts in enumerate(ROWS):
        for col, text in enumerate(texts):
            x, y = 20 + 120 * col, 15 + 30 * row
            draw.rectangle((x, y, x + 120, y + 30), outline=0)
            draw.text((x + 10, y + 6), text, 0, font_size=15)
            words.append({"text": text, "box": draw.textbbox((x + 10, y + 6), text, font_size=15)})
    for folder in ("scans", "words"):
        Path(folder).mkdir()
    picture.save("scans/scan.png")
    picture.save("long.tif", save_all=True, append_images=[picture] * 4)
    Path("words/scan.json").write_text(json.dumps(words))
    Path("words/long.json").write_text(json.dumps([{**word, "page": page} for page in range(1, 6) for word in words]))


def extract(options):
    return main(["extract", "--cropped", "--words", "words", *options.split()])
