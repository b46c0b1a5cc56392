import json
import random

from remind_ls.admin.agents.json_text import JsonText


def random_value(chance, depth):
    kind = chance.randrange(3) if depth else 0
    if kind == 0:
        return chance.choice([1, None, "", "// no", '"/*', ",]", "\\", "é\n"])
    items = [random_value(chance, depth - 1) for _ in range(chance.randrange(4))]
    return items if kind == 1 else {f"k{index},": item for index, item in enumerate(items)}


def spelled(chance, value):
    def gap():
        return chance.choice(["", " ", "\n", "\n  ", ' // a "note", }\n', "/* note, ] */"])

    if not isinstance(value, list | dict):
        return json.dumps(value)
    names = [f"{json.dumps(key)}{gap()}:" for key in value] if isinstance(value, dict) else [""] * len(value)
    items = value.values() if isinstance(value, dict) else value
    body = ",".join(
        gap() + name + gap() + spelled(chance, item) + gap() for name, item in zip(names, items, strict=True)
    )
    body += chance.choice(["", ","]) if value else ""
    return ("{%s}" if isinstance(value, dict) else "[%s]") % (body + gap())


def test_random_edits_do_to_the_text_what_they_do_to_the_data():
    for seed in range(1500):
        chance = random.Random(seed)
        data = {"a": random_value(chance, 3), "b": random_value(chance, 2)}
        text = JsonText(spelled(chance, data))
        for _ in range(4):
            keys, parent = (), data
            while True:
                present = list(parent) if isinstance(parent, dict) else list(range(len(parent)))
                key = chance.choice([*present, "new" if isinstance(parent, dict) else len(parent)])
                keys += (key,)
                if key not in present or not isinstance(parent[key], list | dict) or chance.random() < 0.3:
                    break
                parent = parent[key]
            comments, is_new = text.text.count("note"), key not in present
            if not is_new and chance.random() < 0.6:
                del parent[key]
                text.delete(keys)
            else:
                value = random_value(chance, 2)
                parent.append(value) if is_new and isinstance(parent, list) else parent.__setitem__(key, value)
                text.put(keys, value)
            assert text.data == data, seed
            assert not is_new or text.text.count("note") == comments, seed


def test_comments_beside_a_deleted_value_stay():
    text = JsonText('{\n  "a": 1, // on a\n  // on b\n  "b": 2 // also\n}')
    text.delete(("b",))
    assert text.text == '{\n  "a": 1 // on a\n  // on b\n   // also\n}'
