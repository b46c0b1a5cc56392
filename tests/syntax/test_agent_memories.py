from textwrap import dedent

import pytest

from remind_ls.syntax.agent_memories import read_agent_memory


def read(text, name="CLAUDE.md"):
    return read_agent_memory(dedent(text).lstrip("\n").split("\n"), name)


def test_each_statement_keeps_what_it_needs_to_stand_alone():
    memory = read(
        """
        # CLAUDE.md
        <!-- For maintainers only -->

        @docs/style.md

        ## Tests
        Run them with `@not/this.md`:

        ```sh
        # no heading
        - no bullet
        ```

        **Never:**
        - mock the database,
          even in CI
          - nor the clock

        - skip a test

        ---
        ## Release
        1. Tag.
        2. Push.

        Then rest.
        """
    )
    assert [(statement.topic, statement.text) for statement in memory.statements] == [
        ("Tests", "Run them with `@not/this.md`:\n\n```sh\n# no heading\n- no bullet\n```"),
        ("Tests", "**Never:** mock the database,\neven in CI\n- nor the clock"),
        ("Tests", "**Never:** skip a test"),
        ("Release", "1. Tag.\n2. Push."),
        ("Release", "Then rest."),
    ]
    assert memory.inclusions == ["docs/style.md"]


@pytest.mark.parametrize(
    ("front_matter", "globs"),
    [
        ("globs: *.ts,src/**/*.{js,jsx}\nalwaysApply: false", ("*.ts", "src/**/*.js", "src/**/*.jsx")),
        ("globs: **/*.py, docs/** # and docs", ("**/*.py", "docs/**")),
        ("globs: [**/*.{c,h}, lib/*]", ("**/*.c", "**/*.h", "lib/*")),
        ("globs: a" + "{b,c}" * 40, ("a" + "{b,c}" * 40,)),
        ("globs: *_test", ("*_test",)),
        ('paths:\n  - "src/api/**"\n  - "*.sql"', ("src/api/**", "*.sql")),
        ('applyTo: "**/*.ts,**/*.tsx"', ("**/*.ts", "**/*.tsx")),
        ("inclusion: fileMatch\nfileMatchPattern: ['a/*', 'b/*']", ("a/*", "b/*")),
        ('applyTo: "**"', ()),
        ("globs: *.ts\nalwaysApply: true", ()),
        ("description:\nglobs:\nalwaysApply: false", ()),
    ],
)
def test_the_files_that_a_rule_is_for(front_matter, globs):
    memory = read(f"---\n{front_matter}\n---\n- Be strict")
    assert memory.globs == globs and [statement.text for statement in memory.statements] == ["Be strict"]


@pytest.mark.parametrize(
    "details",
    ["type: feedback\nmodified: 2025-03-02T09:15:00.5Z", "metadata: \n  type: feedback\n  modified: 2025-03-02"],
)
def test_one_of_claude_codes_memories_stays_whole(details):
    memory = read(
        f"---\nname: db\ndescription: Tests: real database\n{details}\n---\nNo mocks.\n\n**Why:** they hid a bug."
    )
    assert [one.text for one in memory.statements] == ["Tests: real database\n\nNo mocks.\n\n**Why:** they hid a bug."]
    assert (memory.episode_type, memory.modified.date().isoformat()) == ("preference", "2025-03-02")
