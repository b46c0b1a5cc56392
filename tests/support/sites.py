"""One small site for each generator, with links in every form that it has, and a reader of the HTML that it builds."""

import posixpath
from collections.abc import Callable
from html.parser import HTMLParser
from typing import NamedTuple

HEADINGS = (
    "Grain & chaff",
    "wheel.speed",
    "What's new?",
    "2. Second stone",
    "Café crème",
    "`grind(fine)` and *more*",
    "snake_case -- dashes",
    "A [link](https://example.org) inside",
    "Сито и мука",
    "The `--fine` flag",
    "ना कहना सीखना",
    "Twice",
    "Twice",
    "C++ / C#",
)
PAGES = {"sacks": "sacks.md", "wheel": "guide/wheel.md", "stones": "guide/stones.md", "race": "guide/deep/race.md"}


class Generator(NamedTuple):
    program: str
    """From the folder in which `.ci/sites` installs them, unless it is on the PATH."""
    arguments: str
    """They build the site into `out`."""
    source: str
    files: dict[str, str]
    links: Callable[[str, str, str], list[str]]
    """From one page to another and to a `#fragment`, or to none. `{}` stands for the link's text."""
    own_id: str = "## With an id {#own-id}"
    extras: str = ""
    """For each page. Its links lead to `sacks`."""
    head: str = ""
    label: str = ""
    """What stands before the first section."""
    in_ci: bool = False


def relative(origin, path):
    return posixpath.relpath(path, posixpath.dirname(origin) or ".")


def bare(path):
    return path.removesuffix(".md")


def between_folders(origin, path):
    """Where each page is a folder of the site."""
    return posixpath.relpath(bare(path), bare(origin)) + "/"


def inline(*addresses):
    return [f"[{{}}]({address})" for address in addresses]


def shortcode(text):
    return "{{{{< " + text + " >}}}}"


def myst_links(origin, path, fragment):
    here = relative(origin, path)
    label = f"label-{posixpath.basename(bare(path))}"
    links = inline(here + fragment, f"/{path}{fragment}")
    links += [
        f"```{{{{note}}}}\n[{{}}]({here}{fragment})\n```",
        f":::{{{{tip}}}}\n[{{}}](project:{here}{fragment})\n:::",
    ]
    if fragment:
        return [*links, f"{{{{ref}}}}`{{}} <{label}>`", *inline(f"#{label}", label)]
    return [*links, f"{{{{doc}}}}`{{}} <{bare(here)}>`", f"{{{{doc}}}}`{{}} </{bare(path)}>`"]


MKDOCS = Generator(
    "python/bin/mkdocs",
    "build --strict --site-dir out",
    "docs/",
    {
        "mkdocs.yml": """\
site_name: Mill
site_url: https://example.org/mill/
markdown_extensions:
  - admonition
  - attr_list
  - footnotes
  - md_in_html
  - pymdownx.tabbed:
      alternate_style: true
      combine_header_slug: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
nav:
  - index.md
  - Sacks: sacks.md
  - Guide: ["guide/wheel.md", 'guide/stones.md', guide/deep/race.md]
""",
        "docs/index.md": "# Mill\n",
    },
    lambda origin, path, fragment: [
        *inline(relative(origin, path) + fragment, f"/mill/{bare(path)}/{fragment}"),
        f"!!! note\n\n    [{{}}]({relative(origin, path)}{fragment})",
        f"<div markdown>\n[{{}}]({relative(origin, path)}{fragment})\n</div>",
        f'<a href="{between_folders(origin, path)}{fragment}">{{}}</a>',
    ],
    own_id="## With an id { id=own-id }",
    extras='=== "By rail"\n\n    Old.[^a]\n\n=== "By road"\n\n    New.\n\n[^a]: Parish book.',
    in_ci=True,
)
SPHINX = Generator(
    "python/bin/sphinx-build",
    "--fail-on-warning --quiet --fresh-env docs out",
    "docs/",
    {
        "docs/conf.py": "extensions = ['myst_parser']\nmyst_heading_anchors = 3\n"
        "myst_enable_extensions = ['colon_fence']\n",
        "docs/index.md": "# Mill\n\n```{toctree}\nsacks\nWheel <guide/wheel.md>\nmore\n```\n",
        "docs/more.rst": "More\n====\n\n.. toctree::\n\n   guide/stones\n   Race </guide/deep/race>\n",
    },
    myst_links,
    label="(label-KEY)=\n",
    own_id="(own-id-KEY)=\n## With an id",
    in_ci=True,
)
VITEPRESS = Generator(
    "vitepress/node_modules/.bin/vitepress",
    "build docs --outDir out",
    "docs/",
    {
        "docs/.vitepress/config.mjs": """\
export default {
  title: 'Mill',
  base: '/mill/', // Not '/'.
  themeConfig: {
    nav: [{ text: 'Sacks', link: '/sacks' }],
    sidebar: [{ text: 'Guide', base: '/guide/', items: [{ text: 'Wheel', link: "wheel" }] }],
  },
}
""",
        "docs/index.md": "# Mill\n",
    },
    lambda origin, path, fragment: [
        *inline(relative(origin, path) + fragment, f"./{bare(relative(origin, path))}{fragment}"),
        *inline(f"/{bare(path)}{fragment}", f"/{bare(path)}.html{fragment}", f"/{path}{fragment}"),
        f"::: tip\n[{{}}](/{bare(path)}{fragment})\n:::",
    ],
    extras='## Badged <Badge type="tip" text="new" />',
    in_ci=True,
)
DOCUSAURUS = Generator(
    "docusaurus/node_modules/.bin/docusaurus",
    "build --no-minify --out-dir out",
    "docs/",
    {
        "package.json": '{"private": true}',
        "docusaurus.config.js": """\
module.exports = {
  title: 'Mill',
  url: 'https://example.org',
  baseUrl: '/mill/',
  presets: [['classic', { docs: { routeBasePath: 'book', sidebarPath: './sidebars.js' }, blog: false }]],
}
""",
        "sidebars.js": "module.exports = { main: ['sacks', { type: 'doc', id: 'guide/wheel' }, 'extra/named'] }\n",
        "src/pages/index.md": "# Mill\n",
        "docs/01-extra/02-by-id.mdx": "---\nid: named\n---\n\n# By id\n",
        "docs/01-extra/by-slug.md": "---\nslug: ../elsewhere\n---\n\n# By slug\n",
        "docs/01-extra/README.md": "# Extra\n",
    },
    lambda origin, path, fragment: [
        *inline(f"./{relative(origin, path)}{fragment}", f"./{bare(relative(origin, path))}{fragment}"),
        *inline(f"/book/{bare(path)}{fragment}", f"/{path}{fragment}", f"@site/docs/{path}{fragment}"),
        f"<div>\n      [{{}}](/book/{bare(path)}{fragment})\n</div>",
    ],
)
HUGO = Generator(
    "conda/bin/hugo",
    "build --panicOnWarning --destination out",
    "content/",
    {
        "hugo.toml": """\
baseURL = 'https://example.org/mill/'
disableKinds = ['taxonomy', 'term']
[permalinks]
news = '/:year/:month/:slug/'
[markup.goldmark.parser]
autoDefinitionTermID = true
""",
        "layouts/all.html": "<main>{{ .Content }}</main>",
        "content/_index.md": "# Mill\n",
        "content/news/thaw.md": "---\ntitle: The Big Thaw\ndate: 2020-03-04\n---\n",
        "content/Old Loft/index.md": "+++\nslug = 'attic'\naliases = ['/loft']\n+++\n",
        "content/by-url.md": "---\nurl: /some/where\n---\n",
    },
    lambda origin, path, fragment: [
        *inline(f"/mill/{bare(path)}/{fragment}", between_folders(origin, path) + fragment),
        *inline(shortcode(f'relref "/{path}{fragment}"'), shortcode(f'ref "{relative(origin, path)}"') + fragment),
        *inline(shortcode(f'relref "{posixpath.basename(bare(path))}{fragment}"')),
    ],
    extras="The gap\n: The space between the stones.",
)
JEKYLL = Generator(
    "jekyll",
    "build --disable-disk-cache --destination out",
    "",
    {
        "_config.yml": "baseurl: /mill\npermalink: pretty\ncollections:\n  tales:\n    output: true\n",
        "index.md": "---\n---\n# Mill\n",
        "_posts/2020-03-04-the-thaw.md": "---\ncategories: [News]\n---\n# Thaw\n",
        "_tales/old/ghost.md": "---\n---\n# Ghost\n\n[post]({{ site.baseurl }}{% post_url 2020-03-04-the-thaw %})\n",
        "fixed.md": "---\npermalink: /some/where.html\n---\n# Fixed\n",
    },
    lambda origin, path, fragment: [
        *inline(f"/mill/{bare(path)}/{fragment}", between_folders(origin, path) + fragment),
        *inline(f"{{{{% link {path} %}}}}{fragment}", f"{{{{{{{{ site.baseurl }}}}}}}}/{bare(path)}/{fragment}"),
        *inline(f"{{{{{{{{ '/{bare(path)}/{fragment}' | relative_url }}}}}}}}"),
    ],
    own_id="## With an id\n{: #own-id}",
    extras="Old.[^a]\n\n[^a]: Parish book.",
    head="---\n---\n",
)
MDBOOK = Generator(
    "conda/bin/mdbook",
    "build --dest-dir out",
    "src/",
    {
        "book.toml": '[book]\ntitle = "Mill"\n',
        "src/SUMMARY.md": "- [Mill](README.md)\n" + "".join(f"- [{key}]({path})\n" for key, path in PAGES.items()),
        "src/README.md": "# Mill\n",
    },
    lambda origin, path, fragment: inline(
        relative(origin, path) + fragment, f"./{bare(relative(origin, path))}.html{fragment}"
    ),
    own_id="## With an id { #own-id }",
)
GENERATORS = {
    "mkdocs": MKDOCS,
    "sphinx": SPHINX,
    "vitepress": VITEPRESS,
    "docusaurus": DOCUSAURUS,
    "hugo": HUGO,
    "jekyll": JEKYLL,
    "mdbook": MDBOOK,
}


def source_of(generator):
    """Each page links to each other one, and to its first section. A link's text says where it must lead."""
    files = dict(generator.files)
    for key, path in PAGES.items():
        label = generator.label.replace("KEY", key)
        parts = [f"{generator.head}# The {key}", f"marker-{key}", f"{label}## Plain part"]
        for other in sorted(PAGES.keys() - {key}):
            parts += [link.format(f"to-{other}") for link in generator.links(path, PAGES[other], "")]
            parts += [link.format(f"into-{other}") for link in generator.links(path, PAGES[other], "#plain-part")]
        parts += [*(f"## {heading}" for heading in HEADINGS), generator.own_id.replace("KEY", key), generator.extras]
        files[generator.source + path] = "\n\n".join(parts) + "\n"
    return files


class BuiltPage(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.text = file.read_text("utf-8")
        self.ids = set()
        self.links = []
        """Each as its address and its text."""
        self.sections = []
        """For each second-level heading after the page's marker, the ids that lead to it."""
        self._waiting_ids = []
        self._address = None
        self._is_past_marker = False
        self.feed(self.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if given.get("id"):
            self.ids.add(given["id"])
            self._waiting_ids.append(given["id"])
        if tag == "h2" and self._is_past_marker:
            self.sections.append(self._waiting_ids)
            self._waiting_ids = []
        if tag == "a":
            self._address = given.get("href")

    def handle_endtag(self, tag):
        if tag == "a":
            self._address = None

    def handle_data(self, data):
        if data.strip():
            self._waiting_ids = []
            self._is_past_marker |= data.strip().startswith("marker-")
            if self._address is not None:
                self.links.append((self._address, data.strip()))
