"""For each dialect, links that work on its site, and twins of them that do not. A line with `BAD` must be reported."""

import pytest

from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.dialects.ways import Way

HOOKED = "hooks: [hook.py]\nplugins: [blog, mkdocstrings, {redirects: {redirect_maps: {old.md: a.md}}}]\n"
SITES = {
    "plain repository": {
        ".github/CONTRIBUTING.md": "[x](../a.md#Nuts--Bolts) [x](../../issues) [x](../blob/main/a.md)\n\n[x](a.md) BAD",
        ".gitignore": "built/",
        "app.py": "one\ntwo\n",
        "a.md": """\
## Nuts & Bolts<a name="own"></a>

[x](#own) [x](#user-content-own) [x](app.py#L1-L2) [x](built/report.html.md) [x](#readme)
[x](#nuts-bolts) BAD
[x](app.py#L3) BAD
[x]() BAD

<img srcset="app.py 1x, gone.png 2x"> BAD
""",
    },
    "mkdocs": {
        "mkdocs.yml": HOOKED + "markdown_extensions: [{toc: {separator: _}}]\nnav:\n  - a.md\n  - gone.md # BAD",
        "parts/p.md": "## From a snippet\n\n[x](a.md#grain_chaff)\n",
        "docs/pic.png": "",
        "docs/b.md": "## Twice\n\n## Twice\n\n## Named {#own}\n\n::: mill.Hopper\n\n<!-- md:setting speed -->\n",
        "docs/a.md": """\
## Grain & chaff

--8<-- "parts/p.md"

--8<-- "parts/gone.md:3"
BAD above

[x](#from_a_snippet) [x](b.md#twice_1) [x](b.md#own) [x](b.md#mill.Hopper.fill) [x](b.md#speed) [x](old.md)
[x](../b/) [x](blog/category/news.md) <img src="../pic.png"> [x][mill.Hopper]
[x](b.md#twice-1) BAD
[x](b.md#named) BAD
[x](b/) BAD
<img src="pic.png"> BAD

``` { .sh #some-code }
{ #in-the-code }
```

[x](#some-code)
[x](#in-the-code) BAD

- In a list:

    ??? note

        === "Tab"

            [x](gone.md) BAD

                [x](in-code.md)

            ```
            [x](in-code.md)
            ```
""",
    },
    "vitepress": {
        ".vitepress/config.ts": "export default { rewrites: { 'en/:rest*': ':rest*' }, themeConfig: { nav: [\n"
        "{ text: 'A', link: '/a' },\n{ text: 'B', link: '/en/a' }, // BAD\n] } }",
        "public/sign.svg": "",
        "pkg/[name].md": "",
        "code.js": "",
        "en/guide/index.md": "## 2. Step <Badge />\n",
        "en/a.md": """\
[x](/guide/#_2-step) [x](./guide/index.md) [x](guide/index.html) ![x](/sign.svg) [x](/pkg/any)
[x](/guide/#2-step) BAD
[x](/a/) BAD
![x](/gone.svg) BAD

<<< @/code.js{2}

<<< @/gone.js BAD

<!--@include: ./gone.md--> BAD
""",
    },
    "docusaurus": {
        "docusaurus.config.js": "export default { baseUrl: '/', "
        "presets: [['classic', { docs: { sidebarPath: 's.js' } }]] }",
        "s.js": "export default { main: ['a', { type: 'category', label: 'Guide', items: [\n'guide/named',\n"
        "'guide/b', // BAD\n] }] }",
        "versions.json": '["1.0"]',
        "versioned_docs/version-1.0/old.md": "",
        "i18n/fr/docusaurus-plugin-content-docs/current/a.md": "[x](/fr/docs/next/a) [x](./_part.mdx) "
        "[x](01-guide/b.md)",
        "i18n/fr/docusaurus-plugin-content-docs/current/_part.mdx": "",
        "blog/2020-03-04-thaw.md": "",
        "src/pages/about.tsx": "",
        "static/img/sign.svg": "",
        "docs/_part.mdx": "## From a part\n",
        "docs/01-guide/b.md": "---\nid: named\n---\n# Title\n\n## Part \\{#own}\n",
        "docs/a.mdx": """\
import Part from './_part.mdx'
import Gone from './_gone.mdx' // BAD

[x](/docs/next/guide/named#own) [x](guide/named) [x](/docs/old) [x](/blog/2020/03/04/thaw) [x](/about) [x](/blog)
[x](#from-a-part) ![x](/img/sign.svg) <img src={sign} /> {/* [x](in-a-comment.md) */}
[x](/docs/next/guide/b) BAD
[x](./01-guide/b.md#title) BAD

<Tabs
  groupId="a"
>
    <TabItem value="a">
        [x](gone.md) BAD
        <Link to="/gone">x</Link> BAD
    </TabItem>
</Tabs>
""",
    },
    "sphinx": {
        "conf.py": "extensions = ['myst_parser']\nmyst_heading_anchors = 1",
        "index.rst": ".. _in-rst:\n\n.. toctree::\n   :hidden:\n\n   a\n   gone BAD\n",
        "pic.png": "",
        "b.md": "(My-Label)=\n# Top\n\n```{figure} pic.png\n:name: a-figure\n```\n",
        "a.md": """\
[x](#my-label) [x](a-figure) {ref}`in-rst` {doc}`x </b>` [x](b.md#top) [x](#mill.Hopper) [x](index) ``{ref}`example` ``
{ref}`gone` BAD
{doc}`gone` BAD
[x](#gone) BAD
<project:gone.md> BAD

% [x](in-a-comment.md)

````{note}
[x](gone.md) BAD

```{code-block} md
[x](in-code.md)
```
````

:::{toctree}
:glob:

b
more/*
gone BAD
:::

```{include} gone.md BAD
```
""",
    },
    "hugo": {
        "hugo.toml": "[languages.en]\n[languages.fr]\n",
        "static/sign.svg": "",
        "content/news/Thaw.md": "---\nslug: melt\naliases: [/old]\n---\n## Part\n",
        "content/news/Thaw.fr.md": "",
        "content/a.md": """\
[x](/news/melt/#part) [x](/old/) [x](/fr/news/thaw/) [x](news/thaw.md) [x](/tags/ice/) [x](/news/) ![x](/sign.svg)
[x](<{{% url of %}}>) [x]({{</* ref "an example" */>}}) [x]({{< ref path="/news/thaw" >}}#part)
[x](/news/gone/) BAD
[x]({{< relref "gone" >}}) BAD
[x]({{< relref "news/thaw#gone" >}}) BAD
{{< figure src="/gone.svg" >}} BAD

{{< hint >}}
[[a.table]] [a][b]

[x](/gone/) BAD
{{< / hint >}}

{{< highlight md >}}
[x](/in-code/)
{{< /highlight >}}
""",
    },
    "jekyll": {
        "_config.yml": "collections: {docs: {output: true, permalink: '/d/:name/'}}",
        "_docs/Usage Notes.md": "---\nredirect_from: /help/index.html\n---\n## Old name\n{: #own}\n",
        "_posts/2020-03-04-thaw.md": "",
        "news.html": "---\npermalink: /latest/\n---\n",
        "a.md": """\
[x](/d/usage-notes/#own) [x](/help/) [x](/2020/03/04/thaw.html) [x](/latest/) [x](/feed.xml) [x]({{ site.repo }}/x)
[x]({% post_url 2020-03-04-thaw %}) [x][#7] {% raw %}{% link an-example.md %}{% endraw %}
[x](/d/usage-notes/#old-name) BAD
[x]({{ '/gone/' | relative_url }}) BAD
[x]({{ site.baseurl }}/gone/) BAD
[x]({% link gone.md %}) BAD
[x]({% post_url 2020-03-04-gone %}) BAD

[#{{ issue }}]: {{ site.repo }}/issues/{{ issue }}
""",
    },
    "mdbook": {
        "book.toml": "",
        "code.rs": "",
        "src/SUMMARY.md": "- [A](a.md)\n- [Draft]()\n",
        "src/a.md": """\
[x](print.html) [x](../std/index.html) [x](a.html)
[x](gone.html) BAD

```rust
{{#include ../code.rs:main}}
{{#include ../gone.rs}} BAD
\\{{#include an-example.rs}}
```
""",
    },
    "hugo with a folder of settings": {
        "config/_default/hugo.toml": "theme = 'oak'\nuglyURLs.news = true\noutputFormats.RSS.baseName = 'feed'\n"
        "markup.goldmark.extensions.typographer.enDash = '--'\n"
        "module.mounts = [{source = 'README.md', target = 'content/about/README.md'}]",
        "config/_default/languages.fr.toml": "contentDir = 'french'",
        "config/production/hugo.toml": "",
        "netlify.toml": "redirects = [{from = '/sponsors/', to = '/a/'}, {from = '/*', to = '/404.html'}]",
        "static/_redirects": "# Old ones\n/older /a/ 301",
        "themes/oak/hugo.toml": "",
        "themes/oak/layouts/shortcodes/list.html": '<h2 id="{{ .Title }}">',
        "README.md": "",
        "french/b.md": "",
        "content/news/thaw.md": "## Own\n\n{{< list >}}\n",
        "content/a.md": """\
## --fine

## ![Tested](https://example.org/t.svg) x²[^1]

{{% term id="gap" %}}

[x](/fr/b/) [x](/news/thaw.html#made) [x](#--fine) [x](#tested-x) [x](#term-gap) [x](/feed.xml) [x](/about/readme/)
[x](/sponsors/) [x](/older/)
<a href="/news/thaw/">x</a> BAD
[x](/b/) BAD
[x](#term-gone) BAD

\\[
a <=>[+ b][+ c] d
\\]

[^1]: Twice.
""",
    },
    "hugo with translations side by side": {
        "hugo.toml": "baseURL = 'https://example.org/mill/'\n[languages.en]\n[languages.fr]\n",
        "content/b/_index.en.md": "## Wheel\n\n[x](/b/) [x](/another-site/)\n[x](/b/gone/) BAD",
        "content/b/_index.fr.md": "## Roue",
        "content/a.md": '[x]({{< relref "/b#wheel" >}})\n[x]({{< relref "/b#roue" >}}) BAD',
        "content/a.fr.md": '[x]({{< relref "/b#roue" >}})\n[x]({{< relref "/b#wheel" >}}) BAD',
    },
    "jekyll in Hindi": {
        "_config.yml": "",
        "Gemfile": "",
        "help.html": "---\npermalink: /gemfile/\n---\n",
        "a.md": "## ना कहना\n\n[x](#ना-कहना) [x](/gemfile)\n[x](#न-कहन) BAD",
    },
    "mdbook with a preprocessor of its own": {
        "book.toml": "preprocessor.rules.command = 'cargo run'",
        "src/a.md": "## இல்லை\n\n[x](#இலலை) [text][a.rule] [x](a.rule) [x](#r-a.rule)\n[x](gone.md) BAD\n[x](#gone) BAD",
    },
    "vitepress with slugs of its own": {
        ".vitepress/config.ts": "export default { markdown: { anchor: { slugify } } }",
        "play.md": "<script setup>\nimport Play from './Play.vue'\n</script>\n\n<Play />",
        "a.md": """\
[[toc]]

## Mill Race

## Named %{#own}%

[x](#Mill-Race) [x](#own) [x](/play#any)
[x](#named) BAD
[x](#gone) BAD
""",
    },
    "docusaurus with a version that a build makes": {
        "docusaurus.config.js": "x = { baseUrl: '/', plugins: [['r', { redirects: [{ from: '/old', to: '/' }] }]],"
        "presets: [['classic', { docs: { sidebarPath: require.resolve('./s.js') } }]] }",
        "s.js": "x = { main: ['a'] }",
        ".gitignore": "versioned_docs/version-2",
        "versions.json": '["2"]',
        "versioned_sidebars/version-2-sidebars.json": '{"main": ["a"]}',
        "docs/a.md": "[x](/old)\n[x](/older) BAD",
    },
    "mkdocs with plugins": {
        "mkdocs.yml": "plugins: [include-markdown, macros, {mkdocstrings: {handlers: {python: {inventories: [a]}}}}]",
        "README.md": "## Included",
        "docs/cli.md": "::: mkdocs-click\n    :command: cli",
        "docs/table.md": "{{ table() }}",
        "docs/a.md": """\
{% include-markdown "../README.md" %}

```
{{ an_example() }}
```

[x](#included) [x](cli.md#serve) [x](table.md#row) [hints][type hint] ![x](img/favicon.ico)
[x](#gone) BAD
""",
    },
    "sphinx with an API": {
        "conf.py": "extensions = ['myst_parser', 'sphinx.ext.autodoc']\nintersphinx_mapping = {}",
        "a.md": "[x](PAMHopper) [x](#Hopper) {ref}`of-another-project`\n[x](gone) BAD\n[x](#gone) BAD",
    },
}


@pytest.mark.parametrize("name", SITES)
def test_each_broken_link_is_reported_and_no_other(vault, name):
    files = SITES[name]
    wanted = [
        (path, number - ("BAD above" in line))
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        if "BAD" in line
    ]
    problems = vault.write(files).memory.check()["problems"]
    assert sorted(
        (problem["file"], problem["line"]) for problem in problems if problem["severity"] != "hint"
    ) == sorted(wanted), problems


def test_a_page_is_not_checked_again_where_a_symlink_outside_its_site_shows_it(vault):
    vault.write({"mkdocs.yml": "", "docs/help.md": "[x](../help/) [x](b.md) [x](gone.md)", "docs/b.md": ""})
    (vault.root / "CONTRIBUTING.md").symlink_to("docs/help.md")
    assert [problem["file"] for problem in vault.memory.check()["problems"]] == ["docs/help.md"]


def test_a_vault_in_git_keeps_the_loose_anchors(vault):
    vault.write({".obsidian/app.json": {}, ".github/CODEOWNERS": "", "a.md": "## Mill race\n\n[x](#Mill%20race)"})
    assert vault.memory.check()["problems"] == []


def test_relative_routes_are_resolved_again_when_their_page_gets_another_route(vault):
    vault.write({"_config.yml": "permalink: pretty", "a.md": "[x](../b/)", "b.md": "", "far/b.md": ""})
    assert vault.memory.backlinks("b.md")["links"]
    vault.write({"a.md": "---\npermalink: /far/a/\n---\n[x](../b/)"})
    assert vault.memory.backlinks("far/b.md")["links"] and not vault.memory.backlinks("b.md")["links"]
    assert View(vault.workspace).resolver.address_of("a.md", Way("route")) == "far/a/"
