"""The peers of the mask benchmark, each used in the fastest way that it offers.

Each is asked for what the library does by default: flexible whitespace, and
objects that are open unless the schema closes them.
"""

import functools
import importlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple


@dataclass
class Vocabulary:
    """A model's tokens. A special token's piece is empty."""

    tokenizer_json: Path
    pieces: list[bytes]
    end: int


class Matcher(NamedTuple):
    """A peer's own methods, bound, so that no Python of ours runs in a step."""

    fill: Callable[[], object]
    accept: Callable[[int], bool]
    complete: Callable[[], bool]


# A Start begins a new sequence under one schema. A Compile raises if it cannot make one.
Start = Callable[[], Matcher]
Compile = Callable[[str], Start]


def refuse_lark(_: str) -> Start:
    raise ValueError("only llguidance is measured on grammars")


class Compilers(NamedTuple):
    """What a peer reads."""

    schema: Compile
    lark: Compile = refuse_lark


def gbnf_to_lark(source: str) -> str:
    """Convert by llguidance's own script, which makes terminals of all the rules that it can."""
    return str(importlib.import_module("llguidance.gbnf_to_lark").gbnf_to_lark(source))


def tools_to_lark(source: str) -> str:
    """Write free text and tagged calls as llguidance advises: a lazy lexeme, literals and %json."""
    calls = (
        json.dumps(json.dumps(tool["name"]) + ', "arguments": ') + " %json " + json.dumps(tool["parameters"])
        for tool in json.loads(source)
    )
    return TAGGED_CALLS + "\n    | ".join(calls)


TAGGED_CALLS = r"""
start: TEXT | opening call ("\n<tool_call>" call)*
opening[lazy]: TEXT "<tool_call>"
TEXT: /(.|\n)*/
call: "\n{\"name\": " tool "}\n</tool_call>"
tool: """

# By the syntaxes of internal/test/languages.
TO_LARK: dict[str, Callable[[str], str]] = {"lark": str, "gbnf": gbnf_to_lark, "tools": tools_to_lark}


def prepare_llguidance(llg: Any, vocabulary: Vocabulary, mask: Any) -> Compilers:
    """Fill through a raw pointer, and keep one matcher for a schema, since it holds the warm lexer."""
    tokenizer = llg.LLTokenizer(
        vocabulary.tokenizer_json.read_text(encoding="utf-8"),
        eos_token=vocabulary.end,
        slices=llg.LLTokenizer.json_slices(),
    )
    address, size = mask.ctypes.data, mask.nbytes

    def compile_grammar(grammar: str) -> Start:
        matcher = llg.LLMatcher(tokenizer, grammar, log_level=0)
        if matcher.is_error():
            raise ValueError(matcher.get_error())

        def start() -> Matcher:
            nonlocal matcher
            if not matcher.reset():  # it never leaves an error
                matcher = llg.LLMatcher(tokenizer, grammar, log_level=0)
            fill = functools.partial(matcher.unsafe_compute_mask_ptr, address, size)
            return Matcher(fill, matcher.consume_token, matcher.is_accepting)

        return start

    def compile_schema(schema: str) -> Start:
        return compile_grammar('{"grammars": [{"json_schema": ' + schema + "}]}")  # spares parsing the schema twice

    return Compilers(compile_schema, compile_grammar)


def prepare_flangeway(flangeway: Any, vocabulary: Vocabulary, mask: Any) -> Compilers:
    """Our own binding, through its public API."""
    ours = flangeway.Vocabulary(vocabulary.pieces, end_tokens=[vocabulary.end])

    def compile_schema(schema: str) -> Start:
        constraint = flangeway.Constraint(ours, json_schema=schema)

        def start() -> Matcher:
            matcher = constraint.start()
            return Matcher(functools.partial(matcher.fill, mask), matcher.accept, matcher.is_complete)

        return start

    return Compilers(compile_schema)


def prepare_xgrammar(xgr: Any, vocabulary: Vocabulary, mask: Any) -> Compilers:
    """Compile dynamically, and keep the cache that shares rules between schemas."""
    info = xgr.TokenizerInfo(vocabulary.pieces, stop_token_ids=[vocabulary.end])
    compiler = xgr.GrammarCompiler(info, max_threads=1, enable_dynamic_compilation=True)
    tensor = importlib.import_module("tvm_ffi").from_dlpack(mask)  # any other type is converted in each call

    def compile_schema(schema: str) -> Start:
        grammar = compiler.compile_json_schema(schema, strict_mode=False)

        def start() -> Matcher:
            matcher = xgr.GrammarMatcher(grammar)
            fill = functools.partial(matcher.fill_next_token_bitmask, tensor)
            return Matcher(fill, matcher.accept_token, matcher.is_completed)

        return start

    return Compilers(compile_schema)


def prepare_glrmask(strategy: str, glr: Any, vocabulary: Vocabulary, mask: Any) -> Compilers:
    """Build ahead the tables of the vocabulary that a schema would otherwise pay for."""
    vocab = glr.Vocab.from_id_to_bytes({token: piece for token, piece in enumerate(vocabulary.pieces) if piece})
    if strategy == "FAST_MASKS":
        glr._internal.prepare_vocab_for_compile(vocab)
    else:
        glr._internal.prepare_vocab_for_dynamic_compile(vocab)
    mask_strategy = getattr(glr.MaskStrategy, strategy)

    def compile_schema(schema: str) -> Start:
        constraint = glr.Grammar.from_json_schema(schema).compile(vocab, mask_strategy=mask_strategy)

        def start() -> Matcher:
            state = constraint.start()
            return Matcher(functools.partial(state.fill_mask, mask), state.commit_token, state.is_accepting)

        return start

    return Compilers(compile_schema)


# By name: the module, which only that engine's process imports, and its preparation.
ENGINES: dict[str, tuple[str, Callable[[Any, Vocabulary, Any], Compilers]]] = {
    "flangeway-python": ("flangeway", prepare_flangeway),
    "llguidance": ("llguidance", prepare_llguidance),
    "xgrammar": ("xgrammar", prepare_xgrammar),
    "glrmask-masks": ("glrmask", functools.partial(prepare_glrmask, "FAST_MASKS")),
    "glrmask-compile": ("glrmask", functools.partial(prepare_glrmask, "FAST_COMPILE")),
}
