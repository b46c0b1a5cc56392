"""CPU seconds to compile 1 MB of pathological Markdown, and how that grows from a quarter of the size.

python -m benchmarks.markdown [PART OF A NAME]
"""

import sys
import time

from benchmarks.driving import scratch
from benchmarks.formats import numbered, repeated
from remind_ls import Memory


def staircase(marker):
    return lambda size: "".join("  " * depth + marker for depth in range(int(size**0.5)))


CASES = {
    "ordinary prose": numbered("Paragraph NNNNNN has some *words* and a [[link]] in it, as most do.\n\n"),
    "one line of words": repeated("some words "),
    "one line with no space": repeated("x"),
    "`[`": repeated("["),
    "`[[a`": repeated("[[a"),
    "`[a](`": repeated("[a]("),
    "`![[[`, closed": lambda size: "![[[" * (size // 8) + "]]]" * (size // 8),
    "`*`": repeated("*", after="a"),
    "`*a _b`": repeated("*a _b "),
    "backticks of every length": lambda size: "".join("`" * n + "a" for n in range(1, int((2 * size) ** 0.5))),
    "`<a `": repeated("<a "),
    "`$` and `%%`": repeated("$a %% "),
    "`#a`": repeated("#a "),
    "one line of links": numbered("[[nNNNNNN]] "),
    "quotes in quotes": repeated("> ", after="a"),
    "lists in lists, on one line": repeated("- ", after="a"),
    "lists in lists": staircase("- a\n"),
    "one list item, repeated": repeated("- the same item again\n"),
    "one heading, repeated": repeated("# The same heading again\n"),
    "a long table": numbered("| NNNNNN | some words | more words |\n", before="|a|b|c|\n|-|-|-|\n"),
    "a wide table": lambda size: "\n".join(cell * (size // 6) for cell in ("|a", "|-", "|b")),
    "definitions and their uses": numbered("[rNNNNNN]: nNNNNNN.md\n\n[rNNNNNN]\n\n"),
    "front matter": lambda size: numbered("kNNNNNN: [a, b]\n", before="---\n")(size) + "---\n",
}


def seconds(folder, text):
    folder.mkdir()
    (folder / "note.md").write_text(text)
    started = time.process_time()
    with Memory(folder) as memory:
        problems = memory.compile()["problems"]
    return time.process_time() - started, problems


if __name__ == "__main__":
    print("| Input | 250 kB | 1 MB | Growth | |\n|---|--:|--:|--:|---|")
    with scratch() as top:
        seconds(top / "warm", "Loads the code.")
        for number, (name, make) in enumerate(CASES.items()):
            if "".join(sys.argv[1:]) in name:
                (small, _), (large, refusal) = (seconds(top / f"{number}-{n}", make(n)) for n in (250_000, 1_000_000))
                print(f"| {name} | {small:.2f} | {large:.2f} | {large / small:.1f} | {''.join(refusal)} |", flush=True)
