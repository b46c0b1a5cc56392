from remind_ls.lsp.reading import Reading
from tests.support.aging import cold_files, write_old
from tests.support.vault import LONG_TEXT


def test_only_a_note_that_stays_in_view_is_read_and_a_visit_counts_once(vault):
    write_old(vault, {f"{name}.md": f"Note {name}. {LONG_TEXT}" for name in "abc"}).memory.compile()
    reading = Reading(vault.workspace)

    def wait(seconds):
        vault.clock.seconds += seconds
        vault.workspace.buffers.warmed.clear()  # As a tick does.
        reading.count(vault.workspace)

    reading.look_at("a.md"), wait(15), reading.look_at("b.md"), wait(15), reading.look_at(None), wait(60)
    reading.look_at("a.md"), reading.closed("a.md"), wait(60)
    assert len(cold_files(vault)) == 3
    reading.look_at("c.md"), wait(15), reading.look_at("c.md"), wait(15)
    assert list(cold_files(vault)) == ["a.md", "b.md"]
    wait(3600)
    assert vault.temperature("Note c") == 0.65
