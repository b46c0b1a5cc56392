"""Run an embedding model or a cross-encoder on one core. Import this only when one is wanted."""

import json
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation
from xxhash import xxh64

from remind_ls.limits import SETTINGS_FILE_LIMIT, read_limited
from remind_ls.models.model_files import ModelFiles
from remind_ls.text.lines import well_formed
from remind_ls.text.words import says_something, without_addresses

Vector = NDArray[np.float32]

_MOST_TOKENS = 256
_MOST_CHARACTERS = 4000
_BGE_PROMPT = "Represent this sentence for searching relevant passages: "
# Some models put all texts close together. How close a query is to these says where "unrelated" lies.
_UNRELATED = (
    "The invoice for the second quarter was paid on Tuesday.",
    "Simmer the lentils until they are soft, then add salt.",
    "A glacier carved this valley during the last ice age.",
    "The function returns an error if the socket is closed.",
    "She played the cello in an orchestra for nine years.",
    "The defender was sent off shortly before half time.",
    "Take one tablet twice a day, with water.",
    "Parliament voted to amend the law on fishing rights.",
)


class _Network:
    def __init__(self, files: ModelFiles) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(str(files.weights), options, ["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(files.tokenizer)).compile()

    def _tokens(self, *texts: str) -> Any:
        first, *second = (without_addresses(well_formed(text[:_MOST_CHARACTERS])) for text in texts)
        given = (first, second[0]) if second else first
        return self._tokenizer.encode(given, padding=None, truncation=Truncation(_MOST_TOKENS))

    def _run(self, *texts: str) -> Vector:
        """One text or pair at a time: in a batch, a quantised model's answer depends on the other texts."""
        tokens = self._tokens(*texts)
        inputs = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        outputs = self._session.run(None, {name: np.array([inputs[name]], np.int64) for name in self._inputs})
        return np.asarray(outputs[0][0], np.float32)


class Embedder(_Network):
    def __init__(self, name: str, files: ModelFiles) -> None:
        super().__init__(files)
        # Exports to ONNX often leave out the files that say how these two families are used.
        family = re.search(r"\b(?:bge|e5)\b|$", Path(name).name.lower())
        usual = {"bge": {"query": _BGE_PROMPT}, "e5": {"query": "query: ", "passage": "passage: "}}
        prompts = _json(files.prompts).get("prompts") or usual.get(family[0] if family else "", {})
        self._query_prompt = prompts.get("query", "")
        self._text_prompt = prompts.get("passage") or prompts.get("document", "")
        self._takes_first = _json(files.pooling).get("pooling_mode_cls_token", bool(family and family[0] == "bge"))
        digest = xxh64(f"{self._text_prompt} {self._takes_first}".encode())
        with open(files.weights, "rb") as weights:
            while chunk := weights.read(2**20):
                digest.update(chunk)
        self.identity = digest.hexdigest()
        """Vectors can be compared only while this stays the same."""
        self._unknown = {self._tokenizer.token_to_id(token) for token in ("[UNK]", "<unk>")}
        self._unrelated = np.stack([self._vector(self._text_prompt + text) for text in _UNRELATED])
        self._vector("a " * _MOST_TOKENS)  # A model that cannot take this much should fail now.
        self.ask = lru_cache(maxsize=8)(self._ask)

    def packed(self, text: str) -> bytes:
        """A text's vector as it is stored: a byte for each dimension."""
        vector = self._meaning(self._text_prompt, text)
        return bytes(np.round(vector * (127 / max(np.abs(vector).max(), 1e-9))).astype(np.int8).tobytes())

    def _ask(self, query: str) -> tuple[Vector, float]:
        """A query's vector, and its cosine with texts that have nothing to do with it."""
        vector = self._meaning(self._query_prompt, query)
        return vector, float(np.median(self._unrelated @ vector))

    def _meaning(self, prompt: str, text: str) -> Vector:
        """Zero for a bare address or a script that the model cannot read, whose vectors would be near all others."""
        ids = list(self._tokens(text).ids)[1:-1]
        if not says_something(text) or 2 * sum(map(self._unknown.__contains__, ids)) > len(ids):
            return np.zeros(self._unrelated.shape[1], np.float32)
        return self._vector(prompt + text)

    def _vector(self, text: str) -> Vector:
        output = self._run(text)
        if output.shape[-1] < 8:
            raise ValueError("it gives a score, not a vector")
        pooled = output
        if output.ndim > 1:  # It has a vector for each token.
            pooled = output[0] if self._takes_first else output.mean(axis=0)
        return np.asarray(pooled / max(float(np.linalg.norm(pooled)), 1e-9), np.float32)


class Reranker(_Network):
    def __init__(self, _name: str, files: ModelFiles) -> None:
        super().__init__(files)
        if self._run("a", "b").size > 2:
            raise ValueError("it gives a vector, not a score")

    def score(self, query: str, text: str) -> float:
        """The log odds that a text answers a query."""
        return float(self._run(query, text).flat[-1])


def _json(file: Path | None) -> dict[str, Any]:
    return dict(json.loads(read_limited(file, SETTINGS_FILE_LIMIT))) if file else {}
