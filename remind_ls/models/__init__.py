"""The tokenizer, and optional models."""
