"""Scores a CSV file in ONNX Runtime, as a service would: onnx_peer.py MODEL.onnx ROWS.csv. It prints JSON."""
import csv
import json
import sys

import numpy as np
import onnxruntime

session = onnxruntime.InferenceSession(sys.argv[1])
with open(sys.argv[2], encoding="utf-8", newline="") as file:
    rows = list(csv.DictReader(file))
feed = {}
for column in session.get_inputs():
    texts = [row[column.name.removesuffix(" (input)")] for row in rows]
    if column.type == "tensor(string)":
        feed[column.name] = np.array(texts, dtype=object).reshape(-1, 1)
    else:
        feed[column.name] = np.array([float("nan" if text in ("", "NA", "?") else text) for text in texts])[:, None]
names = [output.name for output in session.get_outputs()]
print(json.dumps({name: values.tolist() for name, values in zip(names, session.run(names, feed))}))
