"""What each of SGLang's parsers of tool calls asks for means the same to the plug-in as to XGrammar."""

import json
import random
import string

import numpy as np
import pytest
from sglang.srt.constrained.base_grammar_backend import InvalidGrammarObject
from sglang.srt.constrained.xgrammar_backend import XGrammarGrammarBackend
from sglang.srt.entrypoints.openai.protocol import Tool
from sglang.srt.function_call.function_call_parser import FunctionCallParser

from flangeway._sglang.backend import Backend

PARAMETERS = {
    "type": "object",
    "properties": {"city": {"enum": ["Oslo", "Rome"], "type": "string"}, "hot": {"type": "boolean"}},
    "required": ["city"],
    "additionalProperties": False,
}
TOOLS = [Tool(type="function", function={"name": name, "parameters": PARAMETERS, "strict": True}) for name in "fg"]


@pytest.fixture(scope="module")
def backends(tokenizer):
    ends = [tokenizer.eos_token_id]
    return Backend(tokenizer, set(ends)), XGrammarGrammarBackend(tokenizer, len(tokenizer), ends)


def key_of(constraint):
    kind, value = constraint
    if kind == "structural_tag":
        return kind, json.dumps(value.model_dump(by_alias=True))
    return ("json", json.dumps(value)) if kind == "json_schema" else (kind, value)


def walk(grammar, tokenizer, draw):
    """Return a random text of single characters, or its start. The two differ in whitespace and escapes."""
    usual = [tokenizer.encode(char)[0] for char in string.printable if not char.isspace() and char != "\\"]
    line_break = tokenizer.encode("\n")
    text, mask = [], grammar.allocate_vocab_mask(len(tokenizer), 1, "cpu")
    while len(text) < 300 and not grammar.is_terminated():
        grammar.fill_vocab_mask(mask, 0)
        bits = np.unpackbits(mask.numpy().view(np.uint8), bitorder="little")
        allowed = [t for t in usual if bits[t]] or [t for t in line_break if bits[t]] or [int(bits.argmax())]
        text.append(tokenizer.eos_token_id if bits[tokenizer.eos_token_id] else draw.choice(allowed))
        grammar.accept_token(text[-1])
    return text


@pytest.mark.parametrize("name", FunctionCallParser.ToolCallParserEnum)
def test_a_required_call(backends, tokenizer, name):
    try:
        constraint = FunctionCallParser(TOOLS, name, tokenizer=tokenizer).get_structure_constraint("required")
    except (ValueError, AttributeError) as error:
        pytest.skip(f"it needs its own model's tokenizer: {error}")
    if constraint is None:
        pytest.skip("it asks for no grammar")
    ours, theirs = (backend._init_value_dispatch(key_of(constraint), False) for backend in backends)
    if isinstance(theirs, InvalidGrammarObject):
        pytest.skip(f"it needs its own model's tokenizer: {theirs.error_message}")
    assert not isinstance(ours, InvalidGrammarObject), ours.error_message

    draw = random.Random(1)
    for writer, reader in [(ours, theirs), (theirs, ours)] * 3:
        text = walk(writer.copy(), tokenizer, draw)
        assert text and reader.copy().try_accept_tokens(text), tokenizer.decode(text)
