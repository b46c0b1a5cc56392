"""The tables that index episodes and concepts."""

VERSION_1: tuple[str, ...] = ()
