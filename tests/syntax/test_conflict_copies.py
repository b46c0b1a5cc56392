import pytest

from remind_ls.syntax.conflict_copies import originals

SURE = [
    "diary (Ann's conflicted copy 2026-03-02)",
    "diary (conflicted copy 2026-03-02 101500)",
    "diary (Conflicted copy ThinkPad-T14 202603021015)",
    "diary (Ann's MacBook (2)'s conflicted copy 2026-03-02 (1))",
    "diary (In Konflikt stehende Kopie von Ann 2026-03-02)",
    "diary (SFConflict ann@example.org 2026-03-02-10-15-00)",
    "diary (Case Conflict)",
    "diary [conflicted]",
    "diary.sync-conflict-20260302-101500-ABCDEFG",
    "diary_conflict-20260302-101500",
    "diary_ANN-PC_Mar-02-101500-2026_Conflict",
    "diary.conflict1",
    "diary.conflicted",
    "diary.conflict-20260302",
    "diary_LOCAL_4711",
]
LIKELY = ["diary 2", "diary (1)", "diary copy", "diary - Copy (2)", "diary-DESKTOP-4F7K2Q1", "diary-Ann's MacBook Air"]
LIKELY += ["diary - Kopie", "diary - Copie (2)", "diary - 副本", "diary のコピー", "diaryのコピー", "diary_copy"]
LIKELY += ["Copy of diary", "Kopie von diary", "Копия diary", "diary-bob-xps", "diary-ANN-PC"]


@pytest.mark.parametrize("name", SURE + LIKELY)
def test_a_copy_of_a_note_or_of_its_folder_is_traced(name):
    assert "a/diary.md" in originals(f"a/{name}.md")
    assert "diary/a.md" in originals(f"{name}/a.md")
    assert ("diary.md" in originals(f"{name}.md", only_sure=True)) == (name in SURE)


def test_a_mark_may_follow_the_ending():
    assert "diary.md" in originals("diary.md.conflict1.md", only_sure=True)


@pytest.mark.parametrize(
    "name", ["diary", "diary-club", "diary 2026", "diary of a nobody", "diary_conflicts", "HR-FAQ", "work (public)"]
)
def test_other_names_are_no_copies(name):
    assert originals(f"{name}.md") == []


def test_a_title_that_speaks_of_conflict_is_no_sure_copy():
    assert originals("Git (conflict resolution).md", only_sure=True) == []
