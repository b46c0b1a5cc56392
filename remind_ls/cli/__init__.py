"""The command line: parse the arguments, call a verb, show its result."""
