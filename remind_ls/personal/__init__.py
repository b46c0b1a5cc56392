"""MEMORY.md and USER.md, messages, and the nightly job."""
