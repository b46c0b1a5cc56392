"""The declaration of each setting, by subject."""
