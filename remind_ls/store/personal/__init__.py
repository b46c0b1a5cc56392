"""The tables of messages, personal entries and audit events."""
