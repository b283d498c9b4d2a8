import json
from types import MappingProxyType

import pytest

from flangeway import Constraint, GrammarError, LimitError, Limits, Options
from flangeway._serving import VARIABLE, Compiler

PAIR = {"properties": {"a": {}, "b": {}}}

# An option, a schema, and a text whose verdict it turns.
TURNS = [
    ({"compact": True}, {}, "[ ]"),
    ({"declared_order": True}, PAIR, '{"b":1,"a":2}'),
    ({"closed_objects": True}, PAIR, '{"c":1}'),
    ({"minimal_escapes": True}, {}, r'"\u0061"'),
    ({"plain_integers": True}, {"type": "integer"}, "1.0"),
    ({"formats_as_annotations": True}, {"format": "date"}, '"soon"'),
    ({"default_draft": 4}, {"type": "integer"}, "1.0"),
    ({"source": "New York"}, {"type": "string", "x-quote": True}, '"Paris"'),
]


@pytest.mark.parametrize(("option", "schema", "text"), TURNS)
def test_an_option_as_a_keyword_or_in_the_schema(b, option, schema, text):
    turned = not b.allows(text, json_schema=schema)
    assert b.allows(text, json_schema=schema, **option) == turned
    annotated = schema | {"x-flangeway": option}
    assert b.allows(text, json_schema=annotated) == turned
    assert b.allows(text, lark=f"start: %json {json.dumps(annotated)}") == turned
    assert b.allows(text, json_schema={"type": "json_schema", "schema": annotated}) == turned
    assert not any("x-flangeway" in warning for warning in Constraint(b.vocabulary, json_schema=annotated).warnings())


def test_a_schema_overrules_the_keywords_but_not_the_limits(b):
    assert b.allows('{"c":1}', json_schema=PAIR | {"x-flangeway": {"closed_objects": False}}, closed_objects=True)
    with pytest.raises(GrammarError, match='#/x-flangeway: there is no option "limits"'):
        b.start(json_schema={"x-flangeway": {"limits": {"work": 1 << 30}}})
    assert b.allows('{"x-flangeway":1}', json_schema={"properties": {"x-flangeway": {"const": 1}}})


def test_the_other_options(b):
    assert b.allows("[ ]", json_schema={}, max_whitespace=1) and not b.allows("[  ]", json_schema={}, max_whitespace=1)
    assert b.allows(" 1", json_schema={}) and not b.allows(" 1", json_schema={}, leading_whitespace=False)
    for document in ('{"const": 7}', MappingProxyType({"const": 7})):
        assert b.allows("7", json_schema=MappingProxyType({"$ref": "n.json"}), documents={"n.json": document})
    with pytest.raises(GrammarError, match="documents"):
        b.start(json_schema={"$ref": "m.json"}, documents={"n.json": "{}"})
    assert b.allows("Hm.</think>a", regex="a", reasoning_end="</think>")
    assert not b.allows("Hm.</think>a", regex="a", reasoning_end="</think>", reasoning_budget=2)
    with pytest.raises(ValueError, match="cannot roll back"):
        b.start("aa", regex="a*", max_rollback=1).rollback(2)

    others = {"max_whitespace", "leading_whitespace", "documents", "reasoning_end", "reasoning_budget"}
    others |= {"max_rollback", "limits"}
    assert {name for option, _, _ in TURNS for name in option} | others == set(Options.__annotations__)


@pytest.mark.parametrize("name", Limits.__annotations__)
def test_each_limit_reaches_the_library(b, name):
    with pytest.raises(ValueError, match=name.title().replace("_", "")):
        b.start(regex="a", limits={name: -1})


def test_a_limit_along_the_text(b):
    matcher = b.start("[[", json_schema=True, limits={"text_depth": 2})
    with pytest.raises(LimitError, match="TextDepth"):
        matcher.accept(ord("["))
    assert matcher.accept(ord("]"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"compcat": True}, 'no option "compcat"'),
        ({"LIMITS": {}}, 'no option "LIMITS"'),
        ({"compact": "yes"}, '"compact" is a JSON string, expected true or false'),
        ({"limits": {"work": 1.5}}, '"work" is a JSON number 1.5, expected an integer'),
        ({"default_draft": 5}, "no draft 5"),
        ({"max_whitespace": 0}, "at least 1"),
        ({"max_rollback": -1}, "negative"),
        ({"reasoning_budget": 5}, "reasoning_end"),
    ],
)
def test_a_wrong_option(b, options, words):
    with pytest.raises(ValueError, match=words):
        b.start(json_schema={}, **options)


def test_warnings(b):
    schema = {"properties": {"a\nb": {"type": "string", "maxlength": 3}, "c": {"format": "colour"}}}
    first, second = Constraint(b.vocabulary, json_schema=schema).warnings()
    assert "maxLength" in first and "#/properties/c/format" in second


def takes(compiler, text, **grammar):
    return compiler.compile(**grammar).start().validate(text.encode()) == len(text)


def test_a_server_orders_and_closes_objects_where_it_can(b):
    compiler = Compiler(b.vocabulary)
    assert [takes(compiler, text, json_schema=PAIR) for text in ('{"a":1,"b":1}', '{"b":1,"a"', '{"c"')] == [1, 0, 0]
    assert takes(compiler, '{"a":1,"b":1,"c":1}', json_schema=PAIR | {"type": "object", "minProperties": 3})


def test_a_server_takes_options_from_its_environment(b, monkeypatch):
    monkeypatch.setenv(VARIABLE, '{"closed_objects": false, "limits": {"size": 50}}')
    assert takes(Compiler(b.vocabulary), '{"c"', json_schema=PAIR)
    with pytest.raises(LimitError):
        Compiler(b.vocabulary).compile(regex="a" * 51)
    for wrong in ("compact", "[]", '{"compcat": true}', '{"regex": "a"}'):
        monkeypatch.setenv(VARIABLE, wrong)
        with pytest.raises(ValueError, match=VARIABLE):
            Compiler(b.vocabulary)
