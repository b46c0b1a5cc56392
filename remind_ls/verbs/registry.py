"""Find a verb by its name. Only its own module is imported, so that a shell command starts quickly."""

from importlib import import_module

from remind_ls.verbs.declaration import DECLARED, VIEW_PREFIX, Verb
from remind_ls.verbs.index import MODULES

VERB_NAMES = tuple(name for name in MODULES if not name.startswith(VIEW_PREFIX))
VIEW_NAMES = tuple(name for name in MODULES if name.startswith(VIEW_PREFIX))


def find(name: str) -> Verb:
    if name not in DECLARED:
        import_module(MODULES[name])
    return DECLARED[name]


def all_verbs() -> list[Verb]:
    """Every public verb. This imports most of the package."""
    return [find(name) for name in VERB_NAMES]


def camel_case(name: str) -> str:
    """`fetchBatch`, as the language server spells `fetch_batch`."""
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)


def dashed(name: str) -> str:
    """`fetch-batch`, as the shell spells `fetch_batch`."""
    return name.replace("_", "-")
