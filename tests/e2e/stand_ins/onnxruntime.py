"""Checks a feed against the graph's inputs, and computes nothing."""
import numpy as np
import onnx


class InferenceSession:
    def __init__(self, path):
        self.graph = onnx.load(path).graph

    def run(self, outputs, feed):
        assert feed.keys() == {column.name for column in self.graph.input}
        for column in self.graph.input:
            values = feed[column.name]
            is_text = column.type.tensor_type.elem_type == onnx.TensorProto.STRING
            assert values.shape[1:] == (1,) and (values.dtype.kind in "UO" if is_text else values.dtype == np.double)
        return [np.zeros(values.shape) for _ in outputs or self.graph.output]
