"""Complete the target of a wiki link or of a markdown link."""

import posixpath
import re
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from remind_ls.notes.block_ids import Addressable, addressable
from remind_ls.notes.completion.suggestions import Cursor, Suggestion
from remind_ls.notes.link_text import (
    Writer,
    bracket_escaped,
    markdown_escaped,
    quote_escaped,
    spellings,
    stem_of,
    wiki_escaped,
)
from remind_ls.notes.periodic import PeriodicNotes
from remind_ls.notes.queries.fuzzy import Names, best_first, grades, plain
from remind_ls.notes.queries.name_index import NameEntry, directory, find_files, find_headings, unwritten_names
from remind_ls.notes.style import Form, style_of
from remind_ls.syntax.file_formats import is_note, without_suffix
from remind_ls.syntax.markdown.destinations import is_external, markdown_destination, wiki_destination
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.markdown.marks import LinkForm, Place
from remind_ls.text.dates import named_days, parse_day
from remind_ls.workspace.dialects.ways import is_explicit
from remind_ls.workspace.links.resolver import join

_NOTES_SEARCHED_FOR_BLOCKS = 12
# Which pages lie under a route is known only once each has been named.
_SPARE_PAGES = 20


class _Choice(NamedTuple):
    label: str
    kind: str
    name: str
    """The file's part of the link, ready to be written."""
    fragment: str = ""
    shown: str = ""
    """The text that the link is to show."""
    path: str = ""
    place: Place | None = None
    detail: str = ""
    needs_id: Addressable | None = None

    def suggestion(self, start: int, end: int, text: str) -> Suggestion:
        return Suggestion(self.label, self.kind, start, end, text, self.detail, self.path, self.place, self.needs_id)


class LinkCompleter:
    def __init__(self, cursor: Cursor) -> None:
        self._cursor, self._view = cursor, cursor.view
        in_table = bool(cursor.block and cursor.block.type == "table") or cursor.line.lstrip(" >").startswith("|")
        self._style = style_of(cursor.view)
        self._writer = Writer(cursor.view.resolver, self._style, cursor.path, in_table=in_table)
        self._wiki = True
        self._in_angles = False
        self._form: LinkForm = ""
        self._site = cursor.view.dialects.site_of(cursor.path)

    def wiki(self, start: int) -> list[Suggestion]:
        cursor, line = self._cursor, self._cursor.line
        typed = cursor.typed(start)
        in_fragment = "#" in typed or "^" in typed
        end = cursor.end_of(rf"[^\[\]|;{'' if in_fragment else '#'}]*?(?=(?:(?:\\?\||[#;])[^\[\]]*)?\]\])")
        is_closed = re.match(r"(?:(?:\\?\||[#;])[^\[\]]*)?\]\]", line[end:]) is not None
        is_last = not is_closed or line.startswith("]]", end)
        # Brackets that are there already are written again, so that the cursor ends after them.
        closing = "]]" if is_last else ""
        if is_last:
            end += 2 if is_closed else line.startswith("]", end)
        in_front_matter = bool(cursor.block and cursor.block.front_matter)
        self._wiki = not (self._style.markdown_only and is_last and not in_front_matter)

        suggestions = []
        for choice in self._choices(typed, embeds=line[: start - 2].endswith("!")):
            if self._wiki:
                target = choice.name + choice.fragment
                text = self._writer.labelled(target, choice.shown if is_last else "") + closing
                if in_front_matter:
                    text = quote_escaped(text, line[:start])
                # What is typed of the file's name stays, so that an editor filters on the heading alone.
                typed_name = typed[: typed.find("#") + 1]
                keeps_name = choice.fragment and text.startswith(typed_name) and not typed.startswith("##")
                kept = len(typed_name) if keeps_name else 0
                edit = start + kept, end, text[kept:]
            else:
                shown = choice.shown or (stem_of(choice.path) if choice.kind == "block" else choice.label)
                link = f"[{bracket_escaped(shown)}]({choice.name}{choice.fragment})"
                edit = start - 2, end, link
            suggestions.append(choice.suggestion(*edit))
        return suggestions

    def labels(self, start: int) -> list[Suggestion]:
        """Those of the whole site."""
        cursor = self._cursor
        dialects = self._view.dialects
        named = self._view.store.files.all_named(["label"])
        labels = sorted((name, path) for _, name, path in named if dialects.of(path) is dialects.of(cursor.path))
        end = cursor.end_of(r"[^`<>()]*(?=[`>)])")
        chosen = (labels[index] for index in best_first(cursor.typed(start), [name for name, _ in labels], cursor.most))
        return [Suggestion(name, "heading", start, end, name, path, path) for name, path in chosen]

    def markdown(self, start: int, *, in_angles: bool, form: LinkForm = "") -> list[Suggestion]:
        cursor = self._cursor
        self._form = form
        self._wiki = False
        self._in_angles = in_angles
        typed = cursor.typed(start)
        if is_external(typed):
            return []
        name, mark, fragment = typed.partition("#")
        stops = "" if mark else "#"
        end = cursor.end_of(r"[^<>]*(?=>)" if in_angles else rf"""(?:[^\s()"'`<>{stops}]|\([^\s()]*\))*""")
        if mark and not typed.startswith("##"):
            start += len(name) + 1
            choices = [
                choice._replace(name="", fragment=choice.fragment[1:])
                for choice in self._inside(name, unquote(fragment))
            ]
        else:
            embeds = re.search(r"""!\[[^\[\]]*\]\(<?$|src=["']$""", cursor.line[:start]) is not None
            choices = [choice for choice in self._choices(unquote(typed), embeds=embeds) if choice.kind != "unwritten"]
        suggestions = []
        for choice in choices:
            label = choice.fragment if mark and choice.kind == "heading" and not choice.name else choice.label
            suggestions.append(choice._replace(label=label).suggestion(start, end, choice.name + choice.fragment))
        if mark and not name and self._site and self._site.has_labels:
            own = {suggestion.text for suggestion in suggestions}
            suggestions += [label for label in self.labels(start) if label.text not in own]
        return suggestions

    def _choices(self, typed: str, *, embeds: bool) -> list[_Choice]:
        if typed.startswith("##"):
            return list(self._headings_anywhere(typed[2:]))
        if typed.startswith("^^"):
            return list(self._blocks_anywhere(typed[2:]))[: self._cursor.most]
        found = re.match(r"([^#^]*)(?:#|(?=\^))(.*)", typed)
        if found:
            return self._inside(found[1], found[2])
        if self._site and not self._wiki and (self._form or typed.startswith("/") or not self._names_files()):
            return list(self._pages(typed))
        graded = [*self._dates(typed), *self._files(typed, embeds=embeds), *self._unwritten(typed)]
        return [choice for _, choice in sorted(graded, key=lambda pair: pair[0])][: self._cursor.most]

    def _names_files(self) -> bool:
        """Whether the site's ordinary links name a page's file, rather than its route."""
        return self._view.resolver.ways_for(markdown_destination(""), self._cursor.path)[0].kind == "file"

    def _pages(self, typed: str) -> Iterator[_Choice]:
        """The site's pages and assets, named in the way in which the link was begun."""
        view = self._view
        folder, _, query = typed.rpartition("/")

        def is_on_site(entry: NameEntry) -> bool:
            return entry.kind in ("file", "title") and view.dialects.of(entry.path) is self._site

        found = find_files(view, query, self._cursor.most * _SPARE_PAGES, is_on_site)
        listed = 0
        for path in dict.fromkeys(entry.path for _, entry in found):
            name = self._writer.site_name(path, typed, self._form)
            if name and name.startswith(folder) and listed < self._cursor.most:
                listed += 1
                written = name if self._form in ("page", "post", "include") else markdown_escaped(name)
                yield _Choice(name, "note" if is_note(path) else "file", written, path=path, detail=path)

    def _name_of(self, path: str, form: Form | None = None, segments: int = 1) -> str:
        if form:
            name = next(spellings(form, self._cursor.path, path, wiki=self._wiki, segments=segments))
            return wiki_escaped(name) if self._wiki else markdown_escaped(name, in_angles=self._in_angles)
        if self._wiki and self._style.name != "file":
            return self._writer.wiki_name(path, directory(self._view).titles.get(path, ""))
        key = path, self._wiki, self._in_angles
        if key not in self._spelled:
            writer = self._writer
            self._spelled[key] = (
                writer.wiki_name(path) if self._wiki else writer.markdown_path(path, in_angles=self._in_angles)
            )
        return self._spelled[key]

    @cached_property
    def _spelled(self) -> dict[tuple[str, bool, bool], str]:
        """Each letter that is typed offers mostly the same files again."""
        view = self._view
        version = directory(view), self._cursor.path, self._style, tuple(view.drafts)
        return view.workspace.cache.get("spelled", version, dict)

    def _files(self, typed: str, *, embeds: bool) -> Iterator[tuple[float, _Choice]]:
        cursor = self._cursor
        usual = self._style.wiki if self._wiki else self._style.markdown
        form, folder, query = None, "", typed
        if is_explicit(typed):  # The link is written the way it was begun.
            written, _, query = typed.rpartition("/")
            if typed.startswith("/"):
                form = usual._replace(path="rooted")
            else:
                form = usual._replace(path="dotted" if typed.startswith("./") else "relative")
            folder = join(posixpath.dirname(cursor.path), written + "/")
            folder += "/" if folder else ""

        def wanted(entry: NameEntry) -> bool:
            return (
                entry.path.startswith(folder)
                and (entry.kind == "file" or form is None)
                and (entry.path != cursor.path or bool(query))
            )

        found = find_files(self._view, query, cursor.most, wanted)
        if embeds:
            attachments = find_files(
                self._view, query, cursor.most, lambda entry: wanted(entry) and not is_note(entry.path)
            )
            found = list(dict.fromkeys([*attachments, *found]))
        listed = set()
        for grade, (kind, name, path) in found:
            if kind != "title" or path not in listed:
                listed.add(path)
                shown = name if kind == "alias" else ""
                began_as_wiki = self._wiki or "[[" in cursor.line[: cursor.point.column]
                label = name if began_as_wiki or kind != "file" else posixpath.basename(path)
                if kind != "alias":
                    kind = "note" if is_note(path) else "file"
                yield grade, _Choice(label, kind, self._name_of(path, form), shown=shown, path=path, detail=path)

    def _dates(self, typed: str) -> Iterator[tuple[float, _Choice]]:
        query = typed.strip().lower()
        if len(query) < 2:
            return
        today = date.fromtimestamp(self._view.workspace.clock.now())
        days = [(name, day) for name, day in named_days(today) if name.startswith(query)]
        if not days and not query[:4].isdigit() and (day := parse_day(query, today)):
            days = [(query, day)]
        if not days:
            return
        daily = PeriodicNotes(self._view.workspace)
        for name, day in days:
            path = daily.path(day)
            file = self._view.store.files.get(path)
            usual = self._style.wiki if self._wiki else self._style.markdown
            # With a format such as `YYYY/MM/DD` the last segment alone would name any month's day.
            written = self._name_of(path, None if file and file.present else usual, daily.segments)
            grade = -1 if name == query else 1.5  # Above every file, or else below those that start with the query.
            shown = "" if self._wiki else stem_of(path)
            yield grade, _Choice(name, "date", written, shown=shown, path=path, detail=path)

    def _unwritten(self, typed: str) -> Iterator[tuple[float, _Choice]]:
        cursor, view = self._cursor, self._view
        names, keys = unwritten_names(view)
        matches = [(grade, names[index]) for index, grade in grades(typed, keys, 1).items()]
        if cursor.path in view.changed_drafts:
            here = cursor.note.link_at(cursor.point)
            own = [
                link.destination.name
                for link in cursor.note.links
                if link.destination and link.destination.wiki and link != here
            ]
            matches += [(grade, own[index]) for index, grade in grades(typed, Names(own), 1).items()]
        being_typed = plain(
            cursor.line[cursor.point.column - len(typed) : cursor.end_of(r"[^\[\]|#]*(?=[\]|#])")].strip()
        )
        for grade, name in sorted(set(matches), key=lambda pair: (pair[0], len(pair[1]), pair[1]))[: cursor.most]:
            if name and plain(name) != being_typed and not view.resolver.resolve(wiki_destination(name), cursor.path):
                written = name if self._wiki else markdown_escaped(without_suffix(name) + self._style.markdown.suffix)
                yield grade + 0.9, _Choice(name, "unwritten", written, detail="not written yet")

    def _inside(self, name: str, query: str) -> list[_Choice]:
        """The headings or blocks of one note."""
        cursor, view = self._cursor, self._view
        found = view.resolve(wiki_destination(name), cursor.path) if self._wiki else None
        found = (
            found
            or view.resolve(markdown_destination(name)._replace(form=self._form), cursor.path)
            or view.resolve(wiki_destination(name), cursor.path)
        )
        if not found or (found.rule != "own" and not is_note(found.path)):
            return []
        path = found.path
        written = name if self._wiki or not name else self._name_of(path)
        if query.startswith("^"):
            return list(self._blocks(path, written, query[1:]))
        outline = view.resolver.outline(path)
        above, _, query = query.rpartition("#")
        parent = outline.find(above) if above else None
        places = [place for place in outline.places if place.kind not in ("block", "template") and place.name]
        if parent:
            places = [place for place in places if parent.line < place.line < outline.section_end(parent)]
        choices = []
        names = [place.name.replace("-", " ") for place in places]
        for index in best_first(query.replace("-", " "), names, cursor.most):
            place = places[index]
            fragment = self._writer.fragment(path, place, wiki=self._wiki)
            if not fragment:
                continue
            if parent and self._wiki:
                fragment = f"#{above}#{fragment.rpartition('#')[2]}"
            detail = f"{'#' * place.level} {place.name}".strip()
            choices.append(_Choice(place.name, "heading", written, fragment, path=path, place=place, detail=detail))
        return choices

    def _headings_anywhere(self, query: str) -> Iterator[_Choice]:
        for _, (_, name, path) in find_headings(self._view, query, self._cursor.most):
            places = [heading for heading in self._view.resolver.outline(path).headings if heading.name == name]
            if places:
                place = places[0]
                written = "" if path == self._cursor.path else self._name_of(path)
                fragment = self._writer.fragment(path, place, wiki=self._wiki)
                yield _Choice(name, "heading", written, fragment, path=path, place=place, detail=path)

    def _blocks(self, path: str, written: str, query: str, *, names_file: bool = False) -> Iterator[_Choice]:
        cursor = self._cursor
        note = self._view.note(path)
        blocks = list(addressable(note)) if note else []
        if path == cursor.path:
            blocks = [
                block for block in blocks if not block.line <= cursor.point.line <= block.line + block.text.count("\n")
            ]
        blocks.sort(key=lambda block: block.edit is not None)
        words = [plain(block.text if block.edit else f"{block.id} {block.text}") for block in blocks]
        # Letters in order match any long paragraph, so blocks are matched by whole parts of words.
        matching = [
            block
            for block, text in zip(blocks, words, strict=True)
            if all(word in text for word in plain(query).split())
        ]
        for block in matching[: cursor.most]:
            excerpt = shorten(block.text, 60)
            label, detail = (excerpt, f"adds ^{block.id}") if block.edit else (f"^{block.id}", excerpt)
            yield _Choice(
                label,
                "block",
                written,
                f"#^{block.id}",
                path=path,
                place=Place("line", block.line),
                detail=path if names_file else detail,
                needs_id=block if block.edit else None,
            )

    def _blocks_anywhere(self, query: str) -> Iterator[_Choice]:
        view = self._view
        words = re.findall(r"\w+", query)
        rows = view.store.words.search(" AND ".join(f'("{word}" OR "{word}"*)' for word in words), 50) if words else []
        nodes = view.store.nodes.by_keys(abs(key) for key, _ in rows)
        paths = dict.fromkeys([*view.changed_drafts, *(nodes[abs(key)].path for key, _ in rows if abs(key) in nodes)])
        for path in list(paths)[:_NOTES_SEARCHED_FOR_BLOCKS]:
            yield from self._blocks(
                path, "" if path == self._cursor.path else self._name_of(path), query, names_file=True
            )
