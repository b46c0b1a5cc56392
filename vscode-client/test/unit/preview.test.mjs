import assert from "node:assert/strict";
import { test } from "node:test";
import MarkdownIt from "markdown-it";
import footnotes from "markdown-it-footnote";
import { load } from "./load.mjs";

const { notes } = await load("markdown/plugin");
const { Pages } = await load("markdown/pages");

const PLAIN = { links: [], bases: {}, respellings: {}, admonitions: false, code_directives: null, indented_code: true };
const ACTIVE = `"><script>x</script><img src=x onerror=y>`;
const wiki = (written, href, more) => ({ style: "wiki", written, text: "words", href, ...more });
const embed = (written, markdown, more) => wiki(written, "b.md", { embedded: { ...PLAIN, markdown, ...more } });

/** As VS Code does it, which names the note only when it renders. */
function draw(text, page = {}, md = notes(new MarkdownIt({ html: true }), () => ({ ...PLAIN, ...page }))) {
  return md.renderer.render(md.parse(text, {}), md.options, { currentDocument: "a.md" }).replaceAll(">\n", ">");
}

test("callouts have a title, fold and nest", () => {
  assert.equal(
    draw("> [!FAQ]- Why *so*?\n> ---\n> > [!tip]\n> > Because."),
    '<details class="remind-callout" data-callout="faq"><summary class="remind-callout-title">Why <em>so</em>?</summary>' +
      '<hr><section class="remind-callout" data-callout="tip"><div class="remind-callout-title">Tip</div>' +
      "<p>Because.</p></section></details>",
  );
  assert.match(draw("> [!note]+\nlazy"), /^<details [^>]* open="">.*<p>lazy<\/p><\/details>$/);
  assert.match(draw("> [!note]\n# After"), /<\/section><h1>/);
  assert.match(draw("> [!note](a.md)\n\n> Words\n> [!note]"), /^<blockquote>.*<\/blockquote><blockquote>/);
});

test("comments go, across blocks too, and stay in code", () => {
  assert.equal(draw("a %%b%% c\n%%d%%\ne %%\n\n```\nf\n```\n\n# g %%h"), "<p>a  c\ne h</p>");
  assert.equal(
    draw("`%%` a `%%`\n\n    %%b%%\n\n5%%"),
    "<p><code>%%</code> a <code>%%</code></p><pre><code>%%b%%\n</code></pre><p>5%%</p>",
  );
  const md = notes(new MarkdownIt(), () => undefined);
  assert.deepEqual(md.parse("%%\na\n%%\n# Title", {})[0].map, [3, 4]);
});

test("a block id is hidden, and becomes its block's anchor", () => {
  assert.equal(draw("Words ^a\n\n2^b `c ^d`"), '<p id="^a">Words</p><p>2^b <code>c ^d</code></p>');
  assert.equal(draw("- one ^a\n\n^b"), '<ul id="^b"><li id="^a">one</li></ul>');
  assert.doesNotMatch(draw("|a|b|\n|-|-|\n|1|2|\n^id"), /<td><\/td>|>\^id/);
});

test("highlights, tasks and footnotes, also beside another extension's", () => {
  assert.match(draw("- [x] ==a==^[b]"), /<li class="remind-task" data-task="x"><mark>a<\/mark><sup/);
  const both = notes(new MarkdownIt(), () => PLAIN).use(footnotes);
  assert.equal(draw("a[^1]\n\n[^1]: b", {}, both).match(/id="fn1"/g).length, 1);
});

test("every spelling of a link takes the server's address", () => {
  const links = [
    wiki("[[a|b]]", "x/a.md"),
    wiki("[[gone]]", null),
    { style: "link", written: "é \\(1\\)", text: "", href: "x/e.md" },
    { style: "html", written: "p.png", text: "", href: "x/p.png" },
    { style: "link", written: "tag", text: "", href: "x/t.md" },
  ];
  const text =
    "[[gone]] [e](<é \\(1\\)>) [t]({% t %}) `]({% t %})`\n\n<p><img srcset='p.png 2x'>[[a|b]]</p>\n\n|[[a\\|b]]|\n|-|";
  const html = draw(text, { links, respellings: { "]({% t %})": "](tag)" } });
  assert.deepEqual(html.match(/(?<==")x\/[^"]*/g), ["x/e.md", "x/t.md", "x/p.png 2x", "x/a.md", "x/a.md"]);
  assert.match(html, /remind-unwritten.*<code>\]\(\{% t %\}\)<\/code>/);
  assert.equal(draw("[[new]] [[1]](a.md)"), '<p>[[new]] <a href="a.md">[1]</a></p>');
});

test("pictures take a size, and sound gets a player", () => {
  const links = [
    wiki("![[p]]", "p.png", { medium: "image", text: "A cat|100x50" }),
    wiki("![[s]]", "s.ogg", { medium: "audio" }),
  ];
  assert.equal(
    draw("![[p]]![250](https://a.invalid/p.png)![[s]]", { links, bare_sizes: true }),
    '<p><img alt="A cat" src="p.png" data-src="p.png" width="100" height="50">' +
      '<img src="https://a.invalid/p.png" alt="" width="250"><audio controls preload="metadata" src="s.ogg"></audio></p>',
  );
});

test("outside a vault, a picture that is named by a number keeps its size", () => {
  assert.equal(
    draw("![1](a.png)![1|90](a.png)"),
    '<p><img src="a.png" alt="1"><img src="a.png" alt="1" width="90"></p>',
  );
});

test("an embed is drawn with its own links and footnotes", () => {
  const inner = embed("![[b]]", "[[c]][^1] ^id\n\n[^1]: Inner", { links: [wiki("[[c]]", "inner/c.md")] });
  const html = draw("[[c]][^1] ![[b]] ![[b]]\n\n# ![[b]]\n\n[^1]: Outer", { links: [inner, wiki("[[c]]", "c.md")] });
  assert.deepEqual(html.match(/[\w/]*c\.md/g), ["c.md", "inner/c.md", "inner/c.md"]);
  assert.deepEqual(html.match(/(?<=<li id=")[^"]*/g), ["fn-embed1-1", "fn-embed2-1", "fn1"]);
  assert.match(html, /^<div class="remind-paragraph">.*<h1><a href="b.md">words<\/a><\/h1>/);
  assert.doesNotMatch(html, /\^id/);
});

test("embeds that repeat each other stop at a limit", () => {
  let link = embed("![[b]]", "Leaf");
  for (let depth = 0; depth < 7; depth++) {
    link = embed("![[b]]", "![[b]] ".repeat(20), { links: [link] });
  }
  const html = draw("![[b]]", { links: [link] });
  assert.equal(html.match(/<aside/g).length, 500);
  assert.match(html, /past the limit/);
});

test("what a site reads as Markdown is not drawn as code", () => {
  assert.match(
    draw('??? tip "Title"\n\n    *a*\n\nb', { admonitions: true }),
    /Title<\/summary><p><em>a.*<\/details><p>b/,
  );
  assert.equal(draw("    *a*", { indented_code: false }), "<p><em>a</em></p>");
  const myst = { code_directives: ["code", "toctree"], links: [{ style: "link", written: "a", href: "a.md" }] };
  const html = draw("```{toctree}\n:hidden:\nFirst <a>\n```\n:::{note}\n*a*\n:::\n```{code}\n*b*\n```", myst);
  assert.match(html, /<a href="a.md">First<\/a>.*<em>a<\/em>.*<code[^>]*>\*b\*/);
  const respellings = { "{ref}`a`": "[words](a)" };
  assert.match(draw("```{seealso}\n{ref}`a`\n```", { ...myst, respellings }), /<a href="a.md">words/);
  assert.match(draw(":::{note}\n- a\n\n    :::\n:::\nAfter", myst), /:::<\/p><\/li><\/ul><\/section><p>After/);
  const card = draw(":::{card}\n:link: a\n:class: wide\nWords\n:::", myst);
  assert.match(card, /<p>Words<\/p><p><a href="a.md">a<\/a><\/p><\/section>/);
  const terms = "Term\n:   One\n    two\n\n    *three*\n\nAfter";
  assert.equal(
    draw(terms, { definition_lists: true }),
    "<p>Term</p><dd><p>One\ntwo</p><p><em>three</em></p></dd><p>After</p>",
  );
  assert.match(draw(terms), /<pre>/);
  assert.match(draw("!!! tip\n\n    *a*"), /<pre>/);
});

test("titles, aliases, sizes and cells stay text", () => {
  const table = { titles: [ACTIVE], rows: [[[{ text: ACTIVE, href: ACTIVE }]]], caption: ACTIVE, remarks: [ACTIVE] };
  const kinds = [{}, { href: null }, { table }, { problem: ACTIVE }, embed("", "Text")];
  kinds.push(...["image", "audio", "video"].map((medium) => ({ medium })));
  const links = kinds.map((kind, at) => ({ ...wiki("", ACTIVE), ...kind, written: `![[${at}]]`, text: `1${ACTIVE}` }));
  const sources = links.map(({ written }) => written).join(" ");
  const text = `${sources}\n\n<p>${sources}</p>\n\n> [!${ACTIVE}]\n\n> [!a] ${ACTIVE} [[${ACTIVE}]]\n\n~~~base\na\n~~~`;
  const html = draw(text, { links, bases: { "a\n": table } });
  assert.equal(html.match(/<table>/g).length, 2);
  assert.doesNotMatch(html, /<script|<img src=x|!\[\[\d/);
});

test("a page is asked for when it changes, and not because it was drawn", async () => {
  let asked = 0;
  let redrawn;
  const redrawing = () => new Promise((resolve) => (redrawn = resolve));
  const pages = new Pages({
    ask: async (uri) => ({ uri, asked: ++asked }),
    redraw: () => redrawn(),
    previews: () => 1,
  });
  assert.equal(pages.get("a", "text"), undefined);
  await redrawing();
  assert.equal(pages.get("a", "text").asked, 1);
  pages.get("b", "text");
  await redrawing();
  assert.equal(pages.get("a", "text").asked, 1);
  pages.get("a", "typed");
  await redrawing();
  assert.equal(pages.get("a", "typed").asked, 3);
  pages.update();
  await redrawing();
  assert.equal(asked, 5);
});
