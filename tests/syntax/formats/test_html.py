import pytest

from remind_ls.syntax.formats.knowledge import retargeted
from remind_ls.syntax.formats.parser import parse_document


def parse(text):
    return parse_document("html", text.split("\n"))


def nodes(text):
    return [(block.type if block.format == "plain" else block.format, block.text) for block in parse(text).blocks]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "<head><title>T</title><style>p{}</style><!-- <p>x --><script>'<p>'</script><template><p>y</template>",
            [],
        ),
        ("<p> One\n <b>two</b>&amp;<br>three<p>Four", [("text", "One two&\nthree"), ("text", "Four")]),
        (
            "<div>Loose <i>words</i><p>Inner</p>after</div>",
            [("text", "Loose words"), ("text", "Inner"), ("text", "after")],
        ),
        (
            "<p>See<a href='a b.md' title=T> this</a> <img src=i.png alt=I>",
            [("text", 'See [this](a%20b.md "T") ![I](i.png)')],
        ),
        ("<p>1 < 2 <a title='a>b' href=x>y</a>", [("text", '1 < 2 [y](x "a>b")')]),
        ("<blockquote><p>One<p>Two</blockquote>", [("text", "One\nTwo")]),
        ("<h2><a href='#a'>Set up</a> <a href='#a'>¶</a></h2>", [("heading", "Set up")]),
        ("<a href=x><h2>Card</h2><p>Body</p></a>", [("heading", "Card"), ("text", "Body")]),
        ("<ol><li>a<ul><li><p>b</ul><li>c</ol>", [("list", "- a\n\t- b\n- c")]),
        ("<dl><div><dt>Term<dd>Meaning</div></dl>", [("list", "- Term\n- Meaning")]),
        ("<ul><li>Run<pre>a\n  b</pre></ul>", [("list", "- Run"), ("code", "a\n  b")]),
        ("<table><thead><tr><th>a<th>b<tbody><tr><td><td>2</table>", [("table", "a\tb\n\t2")]),
        ("<table><tr><td><h1>Page</h1>Body</table>", [("heading", "Page"), ("text", "Body")]),
        ("<pre>\n<code>if a &lt; b:  \n  <b>go</b>\n</code></pre>", [("code", "if a < b:\n  go")]),
        ("<img src=a.png title=T><img alt=none>", [("image", "![T](a.png)")]),
        ("<img src='data:image/png;base64,AAAA'>", [("image", "![](data:image/png;base64,…)")]),
        (
            "<video title=V><source src=v.mp4></video><audio src=a.ogg></audio>",
            [("video", "[V](v.mp4)"), ("audio", "[](a.ogg)")],
        ),
        (
            "<iframe src=f></iframe><embed src=e><object data=o>",
            [("iframe", "[](f)"), ("embed", "[](e)"), ("embed", "[](o)")],
        ),
        ('<p>A <svg viewBox="0 0">\n<path d="M"/></svg> b', [("text", "A b"), ("svg", 'viewBox="0 0"\n<path d="M"/>')]),
        ('<svg aria-hidden="true"><path/></svg><canvas id="c">Chart</canvas>', [("canvas", 'id="c"\nChart')]),
        (
            "<p>Let <math><mi>x</mi></math> be <math><msqrt><mn>2</mn></msqrt></math>.",
            [("text", r"Let $x$ be $\sqrt{2}$."), ("latex", r"\sqrt{2}")],
        ),
        ("<p><math><msqrt><mn>2</mn></msqrt></math></p>", [("latex", r"\sqrt{2}")]),
        ("<font>" * 500 + "Old", [("text", "Old")]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_elements(source, expected):
    assert nodes(source) == expected


def test_lines_parents_and_labels():
    page = parse(
        "<html>\n<h1>Top</h1>\n<div>\n\n  Loose. Words\n</div>\n<h2>Sub</h2><ul>\n<li>a\n<li>b\n</ul>\n"
        "<h1>Next</h1>\n<table><tr><th>x<th>y\n<tr><td>1<td>2</table>\n<p>open\n\n<hr><img src=a.png alt=Map>"
    )
    found = zip(page.blocks, page.starts, page.parents, strict=True)
    assert [(block.label, start + 1, start + block.height, parent) for block, start, parent in found] == [
        ("Top", 2, 2, None),
        ("Loose.", 5, 5, 0),
        ("Sub", 7, 7, 0),
        ("2-item list: a", 7, 10, 2),
        ("Next", 11, 11, None),
        ("Table: x, y (1 rows)", 12, 13, 4),
        ("open", 14, 14, 4),
        ("Image: Map", 16, 16, 4),
    ]


def test_a_long_table_is_cut_and_each_part_has_the_header():
    rows = [f"row {n}\tvalue {n}" for n in range(400)]
    page = parse("<table><tr><th>a<th>b\n" + "\n".join("<tr><td>" + row.replace("\t", "<td>") for row in rows))
    parts = [block.text.split("\n") for block in page.blocks]
    assert len(parts) > 3
    assert {part[0] for part in parts} == {"a\tb"}
    assert [row for part in parts for row in part[1:]] == rows
    assert page.starts[1:] == [rows.index(part[1]) + 1 for part in parts[1:]]


def test_knowledge_is_a_wiki_link_at_its_place_in_the_source():
    page = parse('<p>See\n <knowledge weight="2.5" source="ops.md">De&amp;ploy</knowledge></p><pre><knowledge>No</pre>')
    (found,) = page.links
    start, end = page.link_span(found)
    assert page.blocks[0].text == "See [[De&ploy]]"
    assert (found.destination.name, found.destination.weight, found.destination.source) == ("De&ploy", 2.5, "ops.md")
    assert (start[:2], end[:2]) == ((1, 1), (1, 64))


def test_a_knowledge_element_gets_another_target():
    source = "<KNOWLEDGE class=a source='a.md'\n><b>Old</b></KNOWLEDGE>"
    assert retargeted(source, "Old; source=a.md", 'Old; source=b".md') == source.replace("'a.md'", '"b&quot;.md"')
    assert retargeted(source, "Old; source=a.md", "a<b; source=a.md") == source.replace("<b>Old</b>", "a&lt;b")


X, Y, N = "<mi>x</mi>", "<mi>y</mi>", "<mn>2</mn>"


@pytest.mark.parametrize(
    ("inner", "latex"),
    [
        (f"<mrow>{N}<mo>&InvisibleTimes;</mo>{X}<mo>&lt;</mo><mo>{{</mo></mrow>", r"2 x < \{"),
        (f"<mfrac>{X}{N}</mfrac><mroot>{X}{N}</mroot>", r"\frac{x}{2} \sqrt[2]{x}"),
        (f'<mfrac linethickness="0">{X}{N}</mfrac>', r"{x \atop 2}"),
        (f"<msubsup>{X}{Y}{N}</msubsup><msup><mn>10</mn>{N}</msup>", "x_{y}^{2} {10}^{2}"),
        (f"<munderover><mo>∑</mo>{X}{N}</munderover><munder><mi>lim</mi>{X}</munder>", r"\sum_{x}^{2} \lim_{x}"),
        (f"<munderover>{X}{Y}{N}</munderover>", r"\overset{2}{\underset{y}{x}}"),
        (
            f'<mfenced>{X}{Y}</mfenced><mfenced open="{{" close="" separators=";,">{X}{Y}</mfenced>',
            r"\left(x, y\right) \left\{x; y\right.",
        ),
        (
            f"<mtable><mtr><mtd>{X}</mtd><mtd>{Y}</mtd></mtr><mtr><mtd>{N}</mtd></mtr></mtable>",
            r"\begin{matrix} x & y \\ 2 \end{matrix}",
        ),
        ("<mtext>if so</mtext><mspace/><ms>a</ms>", r'\text{if so} \, \text{"a"}'),
        (f"<mphantom>{X}</mphantom><menclose>{Y}</menclose>", r"\phantom{x} \boxed{y}"),
        ('<semantics><mi mathvariant="double-struck">R</mi><annotation>R</annotation></semantics>', r"\mathbb{R}"),
        (f"<mfrac>{X}</mfrac>", None),
        (f"<mmultiscripts>{X}</mmultiscripts>", None),
        ("<mtext>50%</mtext>", None),
        (f"<mtext>{'long ' * 40}</mtext>", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_mathml_becomes_latex_if_all_of_it_does_and_that_is_shorter(inner, latex):
    source = f"<math>{inner}</math>"
    assert nodes(source) == [("latex", latex) if latex else ("mathml", source)]
