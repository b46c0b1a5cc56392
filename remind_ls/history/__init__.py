"""The verbs that read history, review it and go back in it."""
