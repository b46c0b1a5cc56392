"""Functions on files and links."""

from datetime import date

from remind_ls.bases.signatures import Context, function, method
from remind_ls.bases.values import WIKI_LINK, FileValue, LinkValue, Value, are_equal, text_of
from remind_ls.syntax.names import fold


@function("link")
def _link(context: Context, target: str | FileValue | LinkValue | date, display: Value = None) -> LinkValue:
    if isinstance(target, FileValue):
        return _as_link(target, display)
    if isinstance(target, LinkValue):
        return LinkValue(target.target, target.path, text_of(display) or target.display)
    text = text_of(target)
    written = WIKI_LINK.fullmatch(text)
    text, label = (written[1], written[2] or "") if written else (text, "")
    return context.vault.link(text, context.path, text_of(display) or label)


@function("file")
def _file(context: Context, target: str | FileValue | LinkValue) -> FileValue | None:
    return _as_file(_link(context, target))


@method("asFile")
def _as_file(link: LinkValue | FileValue) -> FileValue | None:
    return FileValue(link.path) if link.path else None


@method("asLink")
def _as_link(file: FileValue, display: Value = None) -> LinkValue:
    return LinkValue(file.path, file.path, text_of(display))


@method("hasLink")
def _has_link(context: Context, file: FileValue, other: str | FileValue | LinkValue) -> bool:
    wanted = context.vault.link(other, file.path) if isinstance(other, str) and "[[" not in other else other
    wanted = _link(context, wanted)
    if wanted.path:
        return context.vault.links_to(file.path, wanted.path)
    return any(are_equal(link, wanted) for link in context.vault.links(file.path))


@method("linksTo")
def _links_to(context: Context, link: LinkValue, other: str | FileValue | LinkValue) -> bool:
    return link.path is not None and _has_link(context, FileValue(link.path), other)


@method("hasProperty")
def _has_property(context: Context, file: FileValue, name: str) -> bool:
    return context.vault.has_property(file.path, name)


@method("hasTag")
def _has_tag(context: Context, file: FileValue, name: str | list[Value], *others: str) -> bool:
    names = [*map(text_of, name if isinstance(name, list) else [name]), *others]
    return context.vault.has_tag(file.path, names)


@method("inFolder")
def _in_folder(file: FileValue, folder: str) -> bool:
    inside = folder.strip("/")
    return not inside or fold(file.path).startswith(fold(inside) + "/")
