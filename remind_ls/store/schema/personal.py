"""The tables for messages and audit events."""

VERSION_1: tuple[str, ...] = ()
