"""`revisions` in the shell."""

PLAN = "# Plan\n\n- Sow\n- Thin\n- Water\n- Weed\n- Reap\n\nRest.\n"


def listed(vault, *flags):
    return vault.shell("revisions", *flags).stdout.splitlines()


def test_a_revision_shows_the_lines_that_it_changes(vault):
    vault.write({"plan.md": PLAN})
    vault.memory.write("- Sow\n- Thin\n- Feed\n- Weed\n- Reap", anchor="plan.md:3")
    vault.memory.forget("plan.md:9")
    rewrite, *changes, removal, removed, _advice = listed(vault)
    assert rewrite.startswith("plan.md:3  revision 1: rewrite by python, ")
    assert changes == ["      - Thin", "    - - Water", "    + - Feed", "      - Weed"]
    assert removal.startswith("plan.md:9  revision 2: removal by python, ")
    assert removed == "    - Rest."


def test_a_stale_revision_can_be_dropped_as_it_says(vault):
    vault.write({"plan.md": PLAN})
    vault.memory.write("Sleep.", anchor="plan.md:9")
    vault.write({"plan.md": PLAN.replace("Rest.", "Rest well.")})
    command = listed(vault)[1].partition("to drop it: remind ")[2]
    assert "discarded the revision" in vault.shell(*command.split()).stdout
    assert listed(vault) == ["no revisions"]


def test_keeping_says_what_was_kept_and_what_is_left(vault, agent):
    vault.write({"plan.md": PLAN})
    vault.memory.write("Sleep.", anchor="plan.md:9")
    agent().call("update_episode", episode_id=vault.memory.remember("We use Redis")["id"], content="We use Valkey")
    assert listed(vault, "--keep-inferred") == [
        "no inference waits for review",
        "`remind revisions` lists 2 other changes to review",
    ]
    lines = listed(vault, "--keep-replacements")
    assert "    - > We use Redis" in lines
    assert lines[-2:] == ["kept 1 change", "`remind revisions` lists 1 other change to review"]
    assert listed(vault, "--keep-replacements")[0] == "no replaced text waits for review"
