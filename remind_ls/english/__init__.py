"""The rules that read English. Nothing else in the package depends on a language's grammar."""
