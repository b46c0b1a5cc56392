import pytest

from remind_ls.syntax.definitions import definitions_of

# What lies between » and « is the definition.
CASES = [
    ("a.py", "check", "x = check(1)\n»@cached\ndef check(\n    a,\n) -> int:\n# note\n    return a«\n\n# Next\ny = 2"),
    ("a.py", "check", '»async def check():\n    return """\nflush left\n"""«\ndef checked(): ...'),
    ("a.py", "B.run", "class A:\n    def run(s):\n        a\nclass B:\n»    def run(s):\n        b«\n    x = 1"),
    ("a.py", "Limit", '"""The class Limit is below."""\n»class Limit(Base):\n    a = 1\n\n    b = 2«\nc = 3'),
    ("a.py", "f", "»@overload\ndef f(a: int): ...\n@overload\ndef f(a: str): ...\ndef f(a):\n    pass«\n"),
    ("src/limits.py", "limits.check", "»def check():\n    pass«"),
    ("a.go", "Bucket.Take", "»func (b *Bucket) Take(n int) bool {\n\treturn true\n}«\n\nfunc Other() {\n}"),
    ("a.go", "Bucket", "»type Bucket struct {\n\tn int\n}«\nvar b = Bucket{}"),
    (
        "a.rs",
        "take",
        "impl B {\n»    #[inline]\n    pub(crate) fn take<T>(t: T)\n    where\n        T: X,\n    {\n    }«\n}",
    ),
    ("a.rb", "valid", "class A\n»  def self.valid(x)\n    x\n  end«\nend"),
    ("a.ts", "check", "if (check(a)) {\n}\n»export const check = async (a: A): Promise<B> => {\n  b;\n};«\ncheck(1);"),
    ("a.js", "check", "class A {\n»  async check(a) {\n    check(b);\n  }«\n}\ncheck(function () {\n});"),
    ("A.java", "check", "class A {\n»  @Override\n  public List<B> check(int a) throws E {\n    b();\n  }«\n}"),
    ("a.c", "check", "int check(int a);\n»static int *check(int a)\n{\n\treturn 0;\n}«\nint b;"),
]


@pytest.mark.parametrize(("path", "symbol", "text"), CASES)
def test_a_definition_is_found_whole(path, symbol, text):
    wanted = text.partition("»")[2].partition("«")[0]
    assert definitions_of(symbol, path, text.replace("»", "").replace("«", "")) == [wanted]


def test_another_owners_function_is_not_taken():
    assert definitions_of("json.loads", "a.py", "def loads(text):\n    pass\n") == []
