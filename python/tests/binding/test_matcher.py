import copy
import json
import random
from array import array

import jsonschema
import numpy as np
import pytest

from flangeway import BatchError, Constraint, DeadEndError, GrammarError, LimitError, Vocabulary, fill_batch

SCHEMA = {
    "type": "object",
    "properties": {
        "sizes": {"type": "array", "items": {"enum": ["S", "M", "é"]}, "uniqueItems": True},
        "count": {"type": "integer", "minimum": 1, "maximum": 99, "multipleOf": 7},
        "gift": {"type": "boolean"},
    },
    "required": ["sizes", "count"],
    "additionalProperties": False,
}


def test_masks_agree_with_accept_and_lead_to_valid_texts(b):
    constraint = Constraint(b.vocabulary, json_schema=json.dumps(SCHEMA), compact=True)
    draw = random.Random(1)
    for _ in range(20):
        matcher, text, token = constraint.start(), b"", None
        while token != b.END:
            allowed = b.allowed(matcher)
            assert allowed == [t for t in range(len(b.vocabulary)) if matcher.clone().accept(t)]
            assert (b.END in allowed) == matcher.is_complete()
            assert matcher.accept(token := draw.choice(allowed)) is True
            text += b.pieces[token]
        jsonschema.validate(json.loads(text), SCHEMA)
        assert matcher.is_done()


@pytest.mark.parametrize(
    "grammar",
    [
        {"json_schema": '{"const": true}', "compact": True},
        {"json_schema": b'\xef\xbb\xbf{"const": true}\r\n', "compact": True},
        {"json_schema": {"const": True}, "compact": True},
        {"regex": "true"},
        {"gbnf": 'root ::= "true"'},
        {"lark": 'start: "true"'},
        {"structural_tag": {"type": "structural_tag", "format": {"type": "const_string", "value": "true"}}},
    ],
)
def test_each_language(b, grammar):
    matcher = b.start(**grammar)
    assert b.allowed(matcher) == [ord("t"), b.TRUE]
    assert matcher.forced() == b"true"


def test_a_refused_token_changes_nothing(b):
    matcher = b.start("a", regex="ab?")
    for token in [ord("a"), b.THINK, -1, len(b.vocabulary), 2**32 + ord("b"), 2**70]:
        assert matcher.accept(token) is False
    with pytest.raises(TypeError):
        matcher.accept("b")
    assert matcher.is_complete() and not matcher.is_done()
    assert matcher.accept(np.int64(ord("b"))) and matcher.is_done()


def test_drafts(b):
    matcher = b.start(regex="abc")
    assert [matcher.validate(draft) for draft in ([], b"abx", np.array([*b"abc", b.END]))] == [0, 2, 4]
    assert all(map(matcher.accept, b"ab"))
    for twin in (matcher.clone(), copy.copy(matcher), copy.deepcopy(matcher)):
        twin.rollback(2)
        assert (twin.forced(), matcher.forced()) == (b"abc", b"c")
    for tokens in (3, -1):
        with pytest.raises(ValueError, match=f"cannot roll back {tokens}"):
            matcher.rollback(tokens)


def test_rows_of_any_kind(b):
    matcher, words = b.start(regex="a"), b.vocabulary.mask_words
    for row in (array("i", [-1] * words), np.ones(words + 3, np.uint32), b.masks(1), b.masks(3)[1]):
        matcher.fill(row)
        assert b.tokens(row) == [ord("a")]


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda n: np.ones(n - 1, np.int32), ValueError, "too short"),
        (lambda n: np.ones((2, n), np.int32), ValueError, "one row"),
        (lambda n: np.ones(2 * n, np.int32)[::2], ValueError, "contiguous"),
        (lambda n: np.frombuffer(b"\1" * 4 * n, np.int32), ValueError, "read-only"),
        (lambda n: np.ones(4 * n + 1, np.uint8)[1:].view(np.int32), ValueError, "aligned"),
        (lambda n: np.ones(n, np.int64), TypeError, "int32"),
        (lambda n: np.ones(n, np.float32), TypeError, "int32"),
        (lambda n: np.ones(n, ">i4"), TypeError, "int32"),
        (lambda n: [1] * n, TypeError, "list"),
    ],
)
def test_a_wrong_row_is_left_alone(b, make, error, words):
    row = make(b.vocabulary.mask_words)
    with pytest.raises(error, match=words):
        b.start(regex="a").fill(row)
    assert np.array_equal(row, make(b.vocabulary.mask_words))


def test_errors_name_their_place(b):
    with pytest.raises(GrammarError, match="#/properties/a/minimum"):
        b.start(json_schema={"properties": {"a": {"minimum": []}}})
    with pytest.raises(GrammarError, match="line 1, column 2"):
        b.start(regex="a[b-")
    with pytest.raises(GrammarError, match="nothing can match"):
        b.start(json_schema=False)
    with pytest.raises(LimitError, match="Depth"):
        b.start(json_schema='{"not":' * 100_000 + "{}" + "}" * 100_000)
    for grammar in ({}, {"regex": "a", "lark": "b"}, {"regex": 7}):
        with pytest.raises(TypeError):
            b.start(**grammar)


def test_a_batch_equals_its_rows(b):
    matchers = [b.start(regex=f"[\\x00-\\x{i:02x}]") for i in range(100)]
    for threads in (0, 1, 3):
        fill_batch(matchers, masks := b.masks(101), threads=threads)
        assert [b.tokens(row) for row in masks[:100]] == [list(range(i + 1)) for i in range(100)]
        assert (masks[100] == -1).all()
    fill_batch(matchers[:2], masks := b.masks(3), np.array([2, 0]))
    assert [b.tokens(masks[2]), b.tokens(masks[0])] == [[0], [0, 1]] and (masks[1] == -1).all()

    for rows, error in (([0, 0], ValueError), ([0], ValueError), ([0, 3], IndexError), ([0, -1], IndexError)):
        with pytest.raises(error):
            fill_batch(matchers[:2], masks, rows)
    with pytest.raises(ValueError, match="a row for each"):
        fill_batch(matchers[:1], b.masks())


def test_a_row_that_fails_does_not_stop_the_others(b):
    stuck = Constraint(Vocabulary([b"a"]), regex="b").start()
    with pytest.raises(BatchError, match="first that at index 1: .*no token can continue") as raised:
        fill_batch([b.start(regex="a"), stuck, b.start(regex="b")], masks := b.masks(3), [2, 0, 1])
    assert {i: type(error) for i, error in raised.value.errors.items()} == {1: DeadEndError}
    assert [b.tokens(row) for row in masks] == [[], [ord("b")], [ord("a")]]
