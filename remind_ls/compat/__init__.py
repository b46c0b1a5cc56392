"""The names, arguments and reply shapes of the three systems that remind-ls replaces, over its own verbs."""
