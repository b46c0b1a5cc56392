"""Write the files that follow from the declarations of the verbs, the diagnostic rules and the settings.

Run it after changing any of those. A test fails while one of the files is out of date.
"""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(REPOSITORY))  # This checkout's package, whichever one is installed.

from remind_ls.verbs.declaration import DECLARED, GROUP_TITLES, Verb  # noqa: E402
from scripts.generators import diagnostics, python, reference, settings, typescript  # noqa: E402


def modules_with(*markers: str, folder: str = "remind_ls") -> list[str]:
    """The modules in which a line starts with one of these."""
    names = []
    for path in sorted((REPOSITORY / folder).rglob("*.py")):
        if any(line.startswith(markers) for line in path.read_text("utf-8").splitlines()):
            names.append(".".join(path.relative_to(REPOSITORY).with_suffix("").parts))
    return names


def declared_verbs() -> list[Verb]:
    for module in modules_with("@verb(", "@editor_view("):
        import_module(module)
    groups = [*GROUP_TITLES, "editor"]
    return sorted(DECLARED.values(), key=lambda verb: (groups.index(verb.group), verb.name))


def formatted(path: str, source: str) -> str:
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", path]
    return subprocess.run(
        command, input=source, capture_output=True, encoding="utf-8", check=True, cwd=REPOSITORY
    ).stdout


def verb_index() -> dict[str, str]:
    path = "remind_ls/verbs/index.py"
    modules = {verb.name: verb.function.__module__ for verb in declared_verbs()}
    return {path: python.index("The module of each verb.", modules)}


def severity_settings() -> dict[str, str]:
    path = "remind_ls/workspace/settings/sections/severities.py"
    return {path: formatted(path, diagnostics.settings_section())}


def other_files() -> dict[str, str]:
    """The text of each. The shell's tables are imported for this, and they need the index of verbs."""
    verbs = declared_verbs()
    public = [verb for verb in verbs if verb.group != "editor"]
    commands = {
        name: module
        for module in modules_with("COMMANDS = ", folder="remind_ls/cli")
        for name in import_module(module).COMMANDS
    }
    methods = "remind_ls/api/memory.py"
    return {
        "remind_ls/cli/index.py": python.index("The module of each command that is not just a verb's.", commands),
        methods: formatted(methods, python.methods(public)),
        "vscode-client/src/verbs.ts": typescript.types(verbs),
        "docs/reference/verbs.md": reference.page(public),
        "docs/reference/settings.md": settings.updated(read("docs/reference/settings.md")),
        "docs/editing.md": diagnostics.updated_page(read("docs/editing.md")),
        "vscode-client/package.json": diagnostics.updated_manifest(read("vscode-client/package.json")),
    }


def read(name: str) -> str:
    return (REPOSITORY / name).read_text("utf-8")


def write(files: dict[str, str]) -> bool:
    """True if any of them changed."""
    changed = False
    for name, text in files.items():
        path = REPOSITORY / name
        if not path.exists() or path.read_text("utf-8") != text:
            path.write_text(text, "utf-8", newline="\n")
            print(f"wrote {name}")
            changed = True
    return changed


if __name__ == "__main__":
    if write(severity_settings()):
        # This process has imported the old settings, and the manual must list the new ones.
        sys.exit(subprocess.run([sys.executable, __file__], check=False).returncode)
    write(verb_index())
    write(other_files())
