"""Import the Markdown in which coding agents keep their rules and memories."""
