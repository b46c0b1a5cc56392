"""What reaches an agent unasked, through its hooks. It runs on every prompt, so all but `gate` must import little."""
