"""Which extensions of Markdown a note is read with. They change its links and anchors, and never its blocks."""

from typing import Literal, NamedTuple

TagSyntax = Literal["", "liquid", "shortcodes", "snippets", "mdbook", "vitepress", "mdx"]


class Flavour(NamedTuple):
    label_first: bool = False
    """Wiki links are written `[[text|Note]]`, where most tools write `[[Note|text]]`."""
    is_site: bool = False
    """The note is read again by `syntax/sites/reader.py`, which is where the fields below count."""
    tags: TagSyntax = ""
    """How templates and included files are written."""
    indented_code: bool = True
    admonitions: bool = False
    """What is indented under `!!!`, `???` or a tab's `===` is Markdown."""
    markdown_in_html: Literal["never", "on request", "always"] = "never"
    """The request is the attribute `markdown`."""
    attributes: bool = False
    """A list such as `{ #id .class }` may follow any element."""
    definition_lists: bool = False
    myst: bool = False
    """Directives, roles and `(target)=`."""


PLAIN = Flavour()
MDX = Flavour(is_site=True, tags="mdx", indented_code=False, markdown_in_html="always")
