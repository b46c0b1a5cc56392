"""Regular expressions that are compiled when they are first used.

Compiling those of every imported module took a fifth of a search from the shell, which uses few of them.
"""

import re
from typing import cast


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)  # From now on it is found without this method.
        return value


def lazy_regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Use it by its own methods: the functions of `re` do not take it."""
    return cast(re.Pattern[str], _Lazy(pattern, flags))
