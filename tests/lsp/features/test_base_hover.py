import pyromark

BASE = """\
views:
  - name: First
  - name: By director
    filters: director == this
    order: [file.name, plot]
"""
PAGE = """\
![[Films.base#By director]] ![[Films.base#Gone]]

```base
filters: file.hasLink(this)
```
"""
PLOT = "![i](http://x/i.png) <b>a|b</b> ``` [c](command:quit)"


def test_an_embedded_base_and_a_code_block_show_their_table(vault, editor):
    film = f"---\ndirector: '[[Ridley]]'\nplot: '{PLOT}'\n---\n"
    vault.write({"Films.base": BASE, "Ridley.md": PAGE, "Alien.md": film, "Other.md": "# Other\n"})
    (client := editor()).open("Ridley.md")

    def hover(part):
        return client.hover("Ridley.md", part)

    table = hover("By director")
    assert "| file.name | plot" in table and "| Alien     | ![i](http://x/i.png) <b>a\\|b</b> ```" in table
    assert "`By director` · 1 row" in table and "Other" not in table
    assert not any(tag in pyromark.html(table) for tag in ("<a ", "<img", "<b>"))
    assert "its views are First, By director" in hover("Gone")

    assert "Alien" in hover("hasLink") and "Other" not in hover("```base")
    client.open("Other.md")
    client.replace("Other.md", "# Other", "[[Ridley]]")
    assert "| Other" in hover("hasLink")
    client.replace("Ridley.md", "hasLink", "hasLnk")
    assert "Ridley.md:4:15: the function hasLnk() is not supported" in hover("hasLnk")
    result = client.command("base", text="filters: director == this", this="Ridley.md")
    assert result["rows"] == [{"file": "Alien.md", "values": ["Alien"], "uri": client.uri("Alien.md")}]
