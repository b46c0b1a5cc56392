"""Put the two models that the tests of search by meaning use into a folder: make_search_models.py FOLDER

The cross-encoder is built from its safetensors weights, because not every mirror of the hub has its ONNX export.
"""

import json
import shutil
import sys
from itertools import count
from pathlib import Path

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

EMBEDDER, RERANKER = "Xenova/all-MiniLM-L6-v2", "cross-encoder/ms-marco-MiniLM-L6-v2"
INPUTS = ("input_ids", "token_type_ids")


class Bert:
    """BertForSequenceClassification for one pair of texts, which needs no attention mask."""

    def __init__(self, weights, config):
        self.weights, self.config = weights, config
        self.nodes, self.constants, self.numbers = [], [], count()

    def op(self, kind, *inputs, **attributes):
        names = [one if isinstance(one, str) else self.constant(one) for one in inputs]
        self.nodes.append(helper.make_node(kind, names, [output := f"v{next(self.numbers)}"], **attributes))
        return output

    def constant(self, value):
        array = np.asarray(value)
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        self.constants.append(numpy_helper.from_array(array, name := f"c{next(self.numbers)}"))
        return name

    def linear(self, x, name):
        return self.op("Add", self.op("MatMul", x, self.weights[f"{name}.weight"].T), self.weights[f"{name}.bias"])

    def norm(self, x, y, name):
        scale, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self.op("LayerNormalization", self.op("Add", x, y), scale, bias, epsilon=self.config["layer_norm_eps"])

    def attention(self, x, name):
        heads, width = self.config["num_attention_heads"], self.config["hidden_size"]
        query, key, value = (
            self.op("Transpose", self.op("Reshape", self.linear(x, f"{name}.{part}"), [0, 0, heads, -1]), perm=order)
            for part, order in (("query", [0, 2, 1, 3]), ("key", [0, 2, 3, 1]), ("value", [0, 2, 1, 3]))
        )
        shares = self.op("Softmax", self.op("Div", self.op("MatMul", query, key), (width / heads) ** 0.5))
        return self.op("Reshape", self.op("Transpose", self.op("MatMul", shares, value), perm=[0, 2, 1, 3]), [0, 0, -1])

    def model(self):
        positions = self.op("Range", 0, self.op("Gather", self.op("Shape", "input_ids"), 1), 1)
        word, segment, position = (
            self.op("Gather", self.weights[f"bert.embeddings.{table}_embeddings.weight"], indexes)
            for table, indexes in zip(("word", "token_type", "position"), (*INPUTS, positions), strict=True)
        )
        x = self.norm(self.op("Add", word, segment), position, "bert.embeddings")
        for number in range(self.config["num_hidden_layers"]):
            layer = f"bert.encoder.layer.{number}"
            attended = self.linear(self.attention(x, f"{layer}.attention.self"), f"{layer}.attention.output.dense")
            x = self.norm(attended, x, f"{layer}.attention.output")
            inner = self.op("Gelu", self.linear(x, f"{layer}.intermediate.dense"))
            x = self.norm(self.linear(inner, f"{layer}.output.dense"), x, f"{layer}.output")
        pooled = self.op("Tanh", self.linear(self.op("Gather", x, 0, axis=1), "bert.pooler.dense"))
        logits = helper.make_tensor_value_info(self.linear(pooled, "classifier"), TensorProto.FLOAT, [1, 1])
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "length"]) for name in INPUTS]
        graph = helper.make_graph(self.nodes, "bert", inputs, [logits], self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)


def main(folder):
    for name, model in (("embedder", EMBEDDER), ("reranker", RERANKER)):
        (folder / name).mkdir(parents=True, exist_ok=True)
        shutil.copy(hf_hub_download(model, "tokenizer.json"), folder / name)
    shutil.copy(hf_hub_download(EMBEDDER, "onnx/model_quantized.onnx"), folder / "embedder")
    config = json.loads(Path(hf_hub_download(RERANKER, "config.json")).read_bytes())
    bert = Bert(load_file(hf_hub_download(RERANKER, "model.safetensors")), config)
    onnx.save(bert.model(), partial := folder / "reranker" / "partial")
    partial.replace(folder / "reranker" / "model.onnx")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
