"""T5 as three kinds of graph: the encoder, one step of the decoder, and an output layer."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from t5bridge.decoding.onnx.builder import TABLE_RANGE, GraphBuilder, Value
from t5bridge.decoding.onnx.shape import T5Shape
from t5bridge.errors import InputError
from t5bridge.models.int8 import TINY
from t5bridge.models.weights import open_weights

_ACTIVATIONS = {"relu": "Relu", "gelu": "Gelu", "gelu_new": "com.microsoft.FastGelu"}
_QKV = ("SelfAttention.q", "SelfAttention.k", "SelfAttention.v")
_POSITIONS = "{}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"


def write_graphs(
    model: Path, shortlists: Sequence[np.ndarray], quantised: bool, folder: Path
) -> None:
    """Fill a new folder. It has an output layer for each shortlist of token ids."""
    shape, weights = T5Shape.read(model), open_weights(model)
    if shape.activation not in _ACTIVATIONS:
        raise InputError(f"{model}: the activation {shape.activation} is not supported")
    folder.mkdir(exist_ok=True)
    shutil.copyfile(model / "config.json", folder / "config.json")
    for side in ("encoder", "decoder"):
        table = weights[_POSITIONS.format(side)]
        _save(folder / f"{side}-bias.npy", shape.bias_by_offset(table, side == "encoder"))
    _save(folder / "embeddings.npy", weights["shared.weight"])

    head = weights["lm_head.weight" if "lm_head.weight" in weights else "shared.weight"]
    head = head - head.mean(0)  # a softmax ignores the mean row, which would only cost precision
    gain = weights["decoder.final_layer_norm.weight"] * shape.output_scale
    gain, head = _balanced(gain, head)
    _save(folder / "head.npy", head)
    for number, tokens in enumerate(shortlists):
        _write_head(GraphBuilder(folder / f"head-{number}.onnx", quantised), head[tokens])
    _Stack(GraphBuilder(folder / "encoder.onnx", quantised), shape, weights).write_encoder()
    _Stack(GraphBuilder(folder / "decoder.onnx", quantised), shape, weights).write_decoder(gain)


def _save(path: Path, array: np.ndarray) -> None:
    """As `np.save`, which would not say that the disk is full."""
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
        file.write(array.data)


def _write_head(graph: GraphBuilder, rows: np.ndarray) -> None:
    """Log-probabilities of the shortlist, followed by those of the pieces of a row's source."""
    states, seats = graph.input("states"), _Seats(graph)
    seated = graph("Unsqueeze", graph("Gather", states, seats.rows), [2, 3])
    own = graph("Add", graph("MatMul", seated, graph.input("own")), graph.input("own_padding"))
    own = graph("Gather", graph("Flatten", own, axis=2), seats.places)
    logits = graph("Concat", graph.linear(states, rows), own, axis=1)
    scores = graph("LogSoftmax", logits, axis=1)
    best, columns = graph.node("TopK", scores, graph.input("count", np.int64), outputs=2)
    total = graph("Sub", *(graph("Gather", each, np.int64(0), axis=1) for each in (logits, scores)))
    graph.save(
        {"scores": scores, "best": best, "columns": columns, "total": total}, columns=np.int64
    )


class _Seats:
    """Rows arranged by their source, so that its keys are read once for all of them."""

    def __init__(self, graph: GraphBuilder) -> None:
        self.rows = graph.input("seated_rows", np.int64)  # [sources, seats]
        self.places = graph.input("row_seats", np.int64)


class _Stack:
    """The layers of the encoder or the decoder. States have a row for each token."""

    def __init__(
        self, graph: GraphBuilder, shape: T5Shape, weights: Mapping[str, np.ndarray]
    ) -> None:
        self._graph, self._shape, self._weights = graph, shape, weights
        self._inner = shape.heads * shape.head_size

    def write_encoder(self) -> None:
        """Its output is the keys and values of all the decoder's layers.

        Every step reads them, so they are rounded too, each channel to its range in its source.
        """
        graph = self._graph
        states, bias = graph.input("states"), graph.input("bias")
        by_head = graph.input("by_head", np.int64)  # [sources, tokens, heads, head size]
        for depth in range(self._shape.encoder_layers):
            layer = f"encoder.block.{depth}.layer"
            query, keys, values = (
                self._swap_heads(graph("Reshape", each, by_head))
                for each in self._project(states, f"{layer}.0", _QKV)
            )
            scores = graph("com.microsoft.FusedMatMul", query, keys, transB=1)
            weights = graph("Softmax", graph("Add", scores, bias), axis=-1)
            attended = self._joined_heads(graph("MatMul", weights, values))
            states = self._add(states, attended, f"{layer}.0.SelfAttention.o")
            states = self._feed_forward(states, f"{layer}.1")
        names = [
            f"decoder.block.{depth}.layer.1.EncDecAttention.{part}"
            for part in "kv"
            for depth in range(self._shape.decoder_layers)
        ]
        # A source's padding repeats its first token, and so widens no range.
        states = graph("Gather", states, graph.input("real_tokens", np.int64))
        memory = graph.linear(*self._normed(states, "encoder.final_", "", names))
        memory = graph("Reshape", memory, graph.input("by_source", np.int64))
        most, least = graph("ReduceMax", memory, [1]), graph("ReduceMin", memory, [1])
        centres = graph("Mul", graph("Add", most, least), np.float32(0.5))
        units = graph("Mul", graph("Sub", most, least), np.float32(0.5 / TABLE_RANGE))
        units = graph("Max", units, TINY)
        memory = graph.stored(graph("Div", graph("Sub", memory, centres), units))
        graph.save({"memory": memory, "centres": centres, "units": units}, memory=graph.stored_type)

    def write_decoder(self, final_gain: np.ndarray) -> None:
        """One token for each row. The rows' own keys and values are written in place."""
        graph, shape = self._graph, self._shape
        states, bias, padding = map(graph.input, ("states", "bias", "padding"))
        length, seats = graph.input("length", np.int32), _Seats(graph)
        outputs: dict[str, Value] = {}
        layers = shape.decoder_layers
        ranges = graph.node(
            "Split", graph.input("ranges"), outputs=3 * layers, axis=1, num_outputs=3 * layers
        )
        for depth in range(shape.decoder_layers):
            layer = f"decoder.block.{depth}.layer"
            newest = [
                graph("Unsqueeze", each, [1]) for each in self._project(states, f"{layer}.0", _QKV)
            ]
            past = [graph.input(f"past{2 * depth + part}") for part in range(2)]
            attended, *present = graph.node(
                "com.microsoft.DecoderMaskedMultiHeadAttention",
                *(*newest, "", bias, *past, length),
                outputs=3,
                num_heads=shape.heads,
                past_present_share_buffer=1,
                scale=1.0,
            )
            outputs |= {f"present{2 * depth + part}": present[part] for part in range(2)}
            attended = graph("Reshape", attended, [-1, self._inner])
            states = self._add(states, attended, f"{layer}.0.SelfAttention.o")

            (query,) = self._project(states, f"{layer}.1", ["EncDecAttention.q"])
            query = graph("Reshape", query, [-1, shape.heads, shape.head_size])
            query = self._swap_heads(graph("Gather", query, seats.rows))
            key_units, value_units, centres = ranges[depth::layers]
            scores = graph.times_stored(graph("Mul", query, key_units), f"keys{depth}")
            weights = graph("Softmax", graph("Add", scores, padding), axis=-1)
            attended = graph.mean_of_stored(weights, f"values{depth}", value_units)
            attended = graph("Add", attended, centres)
            attended = graph("Gather", self._joined_heads(attended), seats.places)
            states = self._add(states, attended, f"{layer}.1.EncDecAttention.o")
            states = self._feed_forward(states, f"{layer}.2")
        graph.save({"final": self._norm(states, final_gain), **outputs})

    def _joined_heads(self, attended: Value) -> Value:
        return self._graph("Reshape", self._swap_heads(attended), [-1, self._inner])

    def _feed_forward(self, states: Value, layer: str) -> Value:
        graph, dense = self._graph, f"{layer}.DenseReluDense"
        activation = _ACTIVATIONS[self._shape.activation]
        if f"{dense}.wi_0.weight" in self._weights:
            gate, hidden = self._project(
                states, layer, ["DenseReluDense.wi_0", "DenseReluDense.wi_1"]
            )
            return self._add(states, graph("Mul", graph(activation, gate), hidden), f"{dense}.wo")
        normed, first = self._normed(states, f"{layer}.", f"{dense}.", ["wi"])
        if activation == "Relu":
            second = self._weights[f"{dense}.wo.weight"]
            return graph("Add", states, graph.relu_layers(normed, first, second))
        return self._add(states, graph(activation, graph.linear(normed, first)), f"{dense}.wo")

    def _project(self, states: Value, layer: str, names: Sequence[str]) -> list[Value]:
        """The layer's norm, and then several matrices in one product."""
        joined = self._graph.linear(*self._normed(states, f"{layer}.", f"{layer}.", names))
        if len(names) == 1:
            return [joined]
        return self._graph.node("Split", joined, outputs=len(names), axis=1, num_outputs=len(names))

    def _normed(
        self, states: Value, norm: str, prefix: str, names: Sequence[str]
    ) -> tuple[Value, np.ndarray]:
        matrices = [self._weights[f"{prefix}{name}.weight"] for name in names]
        gain, joined = _balanced(self._weights[f"{norm}layer_norm.weight"], np.vstack(matrices))
        return self._norm(states, gain), joined

    def _norm(self, states: Value, gain: np.ndarray) -> Value:
        return self._graph("RMSNormalization", states, gain, epsilon=self._shape.epsilon)

    def _add(self, states: Value, update: Value, name: str) -> Value:
        graph = self._graph
        return graph("Add", states, graph.linear(update, self._weights[f"{name}.weight"]))

    def _swap_heads(self, value: Value) -> Value:
        return self._graph("Transpose", value, perm=[0, 2, 1, 3])


def _balanced(gain: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A norm's gain and the next layer's weights, with the same product and less to lose to int8.

    T5 has a few huge channels, and rounding to their scale erases the others. So the gain and the
    weights each take half of a channel's size.
    """
    weights = weights * gain
    half = np.sqrt(weights.std(0)) + np.float32(1e-8)
    weights /= half
    return half, weights
