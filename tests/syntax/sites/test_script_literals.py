from remind_ls.syntax.sites.script_literals import COMPUTED, javascript_values, objects_in, python_values

SCRIPT = r"""
import { defineConfig } from 'vitepress' // { base: 'commented' }
const pattern = /['"{]/
export default defineConfig({
  base: '/it\'s/', "quoted": true, typed: 'a' as const,
  joined: 'a' + b, filled: `${a}/b`, called: require('c'), /* hidden: 'x', */
  nested: { list: ['one', ...more, 'two'] },
})
"""


def test_only_plain_literals_are_read_from_javascript():
    (config,) = (found for found in objects_in(javascript_values(SCRIPT)) if "base" in found)
    assert {key: value for key, value in config.items() if isinstance(key, str)} == {
        "base": "/it's/",
        "quoted": True,
        "typed": "a",
        **dict.fromkeys(("joined", "filled", "called"), COMPUTED),
        "nested": {"list": ["one", COMPUTED, "two"]},
    }
    assert SCRIPT[config["base"].start : config["base"].end] == r"'/it\'s/'"


def test_only_plain_literals_are_read_from_python():
    assert python_values("a = ['x']\nb: int = 2\nc = f()\nif a:\n  d = 1") == {"a": ["x"], "b": 2, "c": COMPUTED}
    assert python_values("a = (") == python_values("a = " + "[" * 10_000) == {}
