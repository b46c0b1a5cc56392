"""Settings: what there is (`schema.py`), and how the files that hold them are read (`config.py`)."""
