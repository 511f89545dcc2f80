"""Reads lines of JSON in pairs, an observation as columns and as NPY, and fails unless NumPy finds them equal."""
import base64
import io
import json
import sys

import numpy

STATES = ["IDLE", "AIMING", "BEGIN", "HIT", "COOLING"]

lines = [json.loads(line) for line in sys.stdin]
assert lines
for columns, packed in zip(lines[::2], lines[1::2], strict=True):
    assert columns.pop("tick") == packed["tick"]
    array = numpy.load(io.BytesIO(base64.b64decode(packed["npy"], validate=True)))
    assert array.dtype.names == tuple(columns) and array.itemsize == 4 * len(columns)
    for name, values in columns.items():
        if name == "attackState":
            values = [STATES.index(value) for value in values]
        assert numpy.array_equal(array[name], numpy.array(values, dtype=array.dtype[name])), name
