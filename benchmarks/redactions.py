"""List every redaction in the public vaults and sites, and time the screening of their blocks.

python -m benchmarks.redactions
"""

import time

from benchmarks.driving import scratch
from remind_ls.syntax.secrets.detector import find_secrets, suspects
from tests.support import data

SUFFIXES = (".md", ".mdx", ".markdown", ".yml", ".yaml", ".toml")


def main():
    texts = {}
    with scratch() as folder:
        for name in (*data.VAULTS, "sites"):
            for path in sorted(data.unpack(name, folder).rglob("*")):
                if path.suffix in SUFFIXES and path.is_file():
                    texts[path.relative_to(folder)] = path.read_text("utf-8", "replace")
    count = 0
    for path, text in texts.items():
        for start, end, kind in find_secrets(text):
            count += 1
            line = text.count("\n", 0, start) + 1
            before = text[max(start - 50, 0) : start].rpartition("\n")[2]
            print(f"{path}:{line}: {kind}: {before}⟦{text[start:end][:70]}⟧")
    size = sum(len(text.encode()) for text in texts.values())
    print(f"{count} redactions in {len(texts)} files, {size / 1e6:.1f} MB")

    paragraphs = {paragraph for text in texts.values() for paragraph in text.split("\n\n")}
    for label, screen in (
        ("one by one", lambda: list(map(find_secrets, paragraphs))),
        ("at once", lambda: suspects(paragraphs)),
    ):
        started = time.process_time()
        screen()
        print(f"{len(paragraphs)} distinct paragraphs, {label}: {time.process_time() - started:.2f} CPU seconds")


if __name__ == "__main__":
    main()
