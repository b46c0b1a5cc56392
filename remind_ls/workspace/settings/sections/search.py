"""Settings for search."""

import re

from remind_ls.models.model_files import is_folder
from remind_ls.workspace.settings import values
from remind_ls.workspace.settings.sections.declaration import Section, setting

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def _language(value: object) -> object:
    if value == "english":  # The default needs no stemmer to be imported at start-up.
        return value
    from remind_ls.text.stems import languages

    return values.one_of(*languages())(value)


def _model(value: object) -> str:
    if not isinstance(value, str) or "\0" in value or not (is_folder(value) or _HUB_NAME.fullmatch(value)):
        raise ValueError("a name such as owner/model, or the full path of a folder")
    return value


class Search(Section):
    language: str = setting("english", _language, "The language whose endings are ignored, such as `german`.")
    semantic: bool = setting(False, values.boolean, "Search by meaning too. Needs the `semantic` extra.", "user")
    model: str = setting(
        "Xenova/all-MiniLM-L6-v2", _model, "The ONNX embedding model: its name on Hugging Face, or a folder.", "user"
    )
    reranker: str = setting("cross-encoder/ms-marco-MiniLM-L6-v2", _model, "The same, for `rerank`.", "user")
    recency_floor: float = setting(0.5, values.fraction, "The least that the recency factor can be.")
