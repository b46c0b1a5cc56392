"""Finding secrets in text. `detector.py` is the way in, and the other modules hold its rules."""
