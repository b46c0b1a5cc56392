"""`workspace/executeCommand`: the verbs, and the commands behind our own editor clients."""
