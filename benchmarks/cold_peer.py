"""The peers' counterpart of infer.py: prints the cells of one image, read by RapidOCR and a module of `peers`."""

import importlib
import sys

import cv2

from peers.rapid_ocr import Reader

if __name__ == "__main__":
    peer = importlib.import_module(f"peers.{sys.argv[1]}").CropReader(scans=False)
    image = cv2.imread(sys.argv[2], cv2.IMREAD_GRAYSCALE)
    print(*peer(image, Reader()(image)).cells, sep="\n")
