import pytest

from tests.support.client import ResponseError
from tests.support.personal import personal  # noqa: F401
from tests.support.vault import until


def test_one_command_opens_both_files_and_a_lens_shows_how_full_they_are(editor, personal):  # noqa: F811
    def lenses():
        found = client.request("textDocument/codeLens", {"textDocument": {"uri": uri}})
        return {one["command"]["title"]: one["command"] for one in found}

    client = editor()
    uris = [one["uri"] for one in client.command("openPersonal")["files"]]
    assert uris == [(personal.folder / name).as_uri() for name in ("MEMORY.md", "USER.md")]
    assert [shown["uri"] for shown in client.sent("window/showDocument")] == uris
    with pytest.raises(ResponseError, match="no archive yet"):
        client.command("openPersonal", target="archive")

    client.command("memory", action="add", target="user", content="Likes tea, hot")
    client.command("pinEntry", target="user", old_text="tea")
    uri = uris[1]
    opened = {"uri": uri, "languageId": "markdown", "version": 1, "text": personal.read()}
    client.notify("textDocument/didOpen", {"textDocument": opened})
    assert list(lenses()) == ["2% full: 31/1375 characters", "Open MEMORY.md", "Pinned entry: unpin"]
    client.run(lenses()["Pinned entry: unpin"])
    assert "Pinned entry: unpin" not in lenses()
    assert len(client.command("history", anchor="USER.md:3", workspace=uri)["changes"]) == 1

    typed = {"text": personal.read() + "x" * 1400}
    client.notify("textDocument/didChange", {"textDocument": {"uri": uri, "version": 2}, "contentChanges": [typed]})
    assert next(iter(lenses())).startswith("104% full: 1431/1375 characters; the next write moves")
    until(lambda: "USER.md" in personal.as_workspace()._session.workspace.leases.of_others())
    with pytest.raises(ResponseError, match=r"USER.md has unsaved changes in test editor"):
        client.command("memory", action="add", target="user", content="Has a cat")
