"""Writing an ONNX graph node by node, with its matrix products in int8 or float32."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from t5bridge.models.int8 import TINY, quantise

Value = str  # the name of a tensor in the graph

_INTEGER_PRODUCT = "com.microsoft.MatMulIntegerToFloat"
_PAGE = 4096  # the runtime maps large tensors from their file, page by page
TABLE_RANGE = 64  # two neighbours stay within 128; see `quantise`


class GraphBuilder:
    """Large tensors go to a file beside the graph at once, so only one is in memory at a time."""

    def __init__(self, path: Path, quantised: bool) -> None:
        self._path, self._quantised = path, quantised
        self.stored_type = np.int8 if quantised else np.float32
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[Any] = []
        self._zero_points: dict[int, Value] = {}

    def input(self, name: str, kind: type = np.float32) -> Value:
        self._inputs.append(helper.make_tensor_value_info(name, _element_type(kind), None))
        return name

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> Value:
        """Add a node. An input that is no name becomes a constant."""
        return self.node(operator, *inputs, outputs=1, **attributes)[0]

    def node(self, operator: str, *inputs: Any, outputs: int, **attributes: Any) -> list[Value]:
        domain, _, operator = operator.rpartition(".")
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        results = [f"{operator}{len(self._nodes)}.{place}" for place in range(outputs)]
        self._nodes.append(helper.make_node(operator, names, results, domain=domain, **attributes))
        return results

    def linear(self, rows: Value, weights: np.ndarray) -> Value:
        """`rows @ weights.T`. Each row has its own scale, so that none depends on its batch."""
        if not self._quantised:
            return self("MatMul", rows, weights.T)
        return self("Mul", *self._product(rows, weights, signed=True))

    def relu_layers(self, rows: Value, first: np.ndarray, second: np.ndarray) -> Value:
        """Two layers. Rounding to unsigned bytes is the ReLU, and scales pass through it."""
        if not self._quantised:
            return self.linear(self("Relu", self.linear(rows, first)), second)
        hidden, scale = self._product(rows, first, signed=True)
        result, next_scale = self._product(hidden, second, signed=False)
        return self("Mul", result, self("Mul", scale, next_scale))

    def stored(self, table: Value) -> Value:
        """A table of numbers from -`TABLE_RANGE` to `TABLE_RANGE`, as `times_stored` takes it."""
        if not self._quantised:
            return table
        return self("QuantizeLinear", table, np.float32(1), np.int8(0))

    def times_stored(self, rows: Value, name: str) -> Value:
        """The product of stacks of rows and an input that is a stack of `stored` tables."""
        table, one = self.input(name, self.stored_type), np.float32(1)
        if not self._quantised:
            return self("MatMul", rows, table)
        zero, scales = self._scales(rows, signed=True)
        rounded = self("QuantizeLinear", self("Div", rows, scales), one, np.uint8(zero))
        return self("Mul", self(_INTEGER_PRODUCT, rounded, table, one, one, np.uint8(zero)), scales)

    def mean_of_stored(self, shares: Value, name: str, units: Value) -> Value:
        """The same for rows that each sum to 1, and times the `units` of the tables' columns."""
        table, step = self.input(name, self.stored_type), np.float32(1 / 255)
        if not self._quantised:
            return self("Mul", self("MatMul", shares, table), units)
        return self(_INTEGER_PRODUCT, self("QuantizeLinear", shares, step), table, step, units)

    def save(self, outputs: Mapping[str, Value], **kinds: type) -> None:
        renamed = {value: name for name, value in outputs.items()}
        for node in self._nodes:
            node.input[:] = [renamed.get(value, value) for value in node.input]
            node.output[:] = [renamed.get(value, value) for value in node.output]
        kinds = dict.fromkeys(outputs, np.float32) | kinds
        results = [helper.make_tensor_value_info(n, _element_type(kinds[n]), None) for n in kinds]
        graph = helper.make_graph(
            self._nodes, self._path.stem, self._inputs, results, self._constants
        )
        operators = [helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=11)
        self._path.write_bytes(model.SerializeToString())

    def _product(self, rows: Value, weights: np.ndarray, signed: bool) -> tuple[Value, Value]:
        """The product of rounded rows, and the scale of each row, by which it is still short."""
        zero, scales = self._scales(rows, signed)
        flat = self("Reshape", scales, [-1])
        if zero not in self._zero_points:  # all layers of a graph have as many rows
            self._zero_points[zero] = self("Expand", np.uint8(zero), self("Shape", flat))
        rounded = self("QuantizeLinear", rows, flat, self._zero_points[zero], axis=0)
        integers, units = quantise(weights)
        operands = rounded, integers.T, np.float32(1), units, np.uint8(zero)
        return self(_INTEGER_PRODUCT, *operands), scales

    def _scales(self, rows: Value, signed: bool) -> tuple[int, Value]:
        """The byte that stands for zero, and what one step of each row stands for."""
        zero, levels = (128, 127) if signed else (0, 255)
        peaks = self("ReduceMax", self("Abs", rows) if signed else rows, [-1])
        return zero, self("Max", self("Mul", peaks, np.float32(1 / levels)), TINY)

    def _constant(self, value: Any) -> Value:
        array, name = np.asarray(value), f"constant{len(self._constants)}"
        if array.nbytes < _PAGE:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        data = self._path.with_suffix(".data")
        with data.open("ab") as file:
            file.write(bytes(-file.tell() % _PAGE))
            place = {"location": data.name, "offset": file.tell(), "length": array.nbytes}
            file.write(np.ascontiguousarray(array).data)
        tensor = TensorProto(name=name, dims=array.shape, data_type=_element_type(array.dtype))
        tensor.data_location = TensorProto.EXTERNAL
        for key, field in place.items():
            tensor.external_data.add(key=key, value=str(field))
        self._constants.append(tensor)
        return name


def _element_type(kind: Any) -> int:
    return helper.np_dtype_to_tensor_dtype(np.dtype(kind))
