"""Make `(?:...)*+` match rightly before Python 3.11.5, as in Debian 12's own Python.

There `re` loses its place when such a group fails partway (CPython's gh-106052), so links and secrets would be
misread without any error. Python documents `x*+` as equal to `(?>x*)`, which those versions get right, so it is
compiled as that.
"""

from importlib import import_module
from typing import Any


def mend_possessive_groups() -> None:
    """Only for those versions. It uses private names of `re`, which can no longer change in them."""
    compiler: Any = import_module("re._compiler")
    compile_steps = compiler._compile

    def as_atomic(operation: object, argument: Any) -> tuple[object, object]:
        # A repeat of one character has an operation of its own, which is right.
        if operation is compiler.POSSESSIVE_REPEAT and not compiler._simple(argument[2]):
            return compiler.ATOMIC_GROUP, [(compiler.MAX_REPEAT, argument)]
        return operation, argument

    def compile_mended(code: list[int], steps: Any, flags: int) -> None:
        compile_steps(code, [as_atomic(*step) for step in steps], flags)

    compiler._compile = compile_mended  # It calls itself by this name for each inner group.
