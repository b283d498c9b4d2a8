import json

import pytest

from flangeway import Constraint, Vocabulary

FILE = {
    "model": {"type": "BPE", "vocab": {"a": 0, "Ġb": 1}},
    "decoder": {"type": "ByteLevel"},
    "added_tokens": [{"id": 2, "content": "</s>", "special": True}, {"id": 3, "content": "<s>", "special": True}],
}


def test_a_tokenizer_json_in_any_form(b, tmp_path):
    path = tmp_path / "tokenizer.json"
    path.write_text(json.dumps(FILE, ensure_ascii=False), encoding="utf-8-sig")
    for file in (FILE, json.dumps(FILE), path, str(path), path.read_bytes()):
        vocabulary = Vocabulary.from_tokenizer_json(file, [2, 2])
        assert (len(vocabulary), vocabulary.mask_words, vocabulary.end_tokens) == (4, 1, (2,))
        assert b.allowed(Constraint(vocabulary, lark='start: (" b" | <s>)*').start()) == [1, 2, 3]


def test_a_special_token_is_never_text(b):
    vocabulary = Vocabulary([b"a", b"aa", b"\0"], special_tokens={"<pad>": 1})
    assert b.allowed(Constraint(vocabulary, regex="(?s).*").start()) == [0, 2]


def test_what_is_no_vocabulary():
    with pytest.raises(TypeError, match="token 1 is 'Ġb'"):
        Vocabulary([b"a", "Ġb"])
    with pytest.raises(ValueError, match="no tokens"):
        Vocabulary([])
    with pytest.raises(ValueError, match="end token 1"):
        Vocabulary([b"a"], end_tokens=[1])
    with pytest.raises(ValueError, match="names token -1"):
        Vocabulary([b"a"], special_tokens={"<s>": -1})
    with pytest.raises(ValueError, match="tokenizer.json: byte 2"):
        Vocabulary.from_tokenizer_json("{]", [])
    with pytest.raises(ValueError, match="already has a name"):
        Vocabulary([b""], special_tokens={"<a>": 0, "<b>": 0})
    with pytest.raises(TypeError, match="has no tokenizer.json"):
        Vocabulary.from_transformers("a name")
    with pytest.raises(TypeError, match="expected a Vocabulary"):
        Constraint([b"a"], regex="a")
