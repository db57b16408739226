"""RapidOCR, tuned for tables: no angle classifier, no padding of short crops, and the image enlarged 1.5 times."""

from __future__ import annotations

import cv2
from rapidocr import RapidOCR

from tablegraph_data.table import Image, Word

ENLARGEMENT = 1.5
SETTINGS = {
    "Global.use_cls": False,
    "Global.log_level": "error",
    "Det.limit_type": "max",
    "Det.limit_side_len": 2000,
    "Rec.rec_img_shape": [3, 48, 64],
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    "EngineConfig.onnxruntime.inter_op_num_threads": 1,
}


class Reader:
    def __init__(self) -> None:
        self._engine = RapidOCR(params=SETTINGS)

    def __call__(self, image: Image) -> list[Word]:
        found = self._engine(cv2.resize(image, None, fx=ENLARGEMENT, fy=ENLARGEMENT, interpolation=cv2.INTER_CUBIC))
        if found.txts is None:
            return []
        return [
            Word(text, (*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()))
            for text, corners in zip(found.txts, found.boxes / ENLARGEMENT, strict=True)
        ]
