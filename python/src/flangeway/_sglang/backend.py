"""SGLang's grammar backend: it compiles requests' grammars, on the server's pool of threads."""

import json
from collections.abc import Callable, Sequence, Set
from typing import Any

from sglang.srt.constrained.base_grammar_backend import BaseGrammarBackend, InvalidGrammarObject
from sglang.srt.constrained.reasoner_grammar_backend import ReasonerGrammarBackend
from sglang.srt.constrained.xgrammar_backend import XGrammarGrammarBackend
from sglang.srt.parser.reasoning_parser import ReasoningParser

from flangeway._serving import Compiler
from flangeway._sglang.grammar import Grammar, MaskKernels
from flangeway._sglang.vocabulary import read_vocabulary

# How SGLang asks for any JSON.
_ANY_JSON = "$$ANY$$"


def create(serving: Any, tokenizer: Any, end_tokens: Set[int]) -> BaseGrammarBackend:
    """Return the backend for the server's flags."""
    if serving.constrained_json_whitespace_pattern is not None:
        raise ValueError(
            "Flangeway takes no --constrained-json-whitespace-pattern; "
            "use --constrained-json-max-whitespace-cnt or --constrained-json-disable-any-whitespace"
        )
    options: dict[str, Any] = {}
    if serving.constrained_json_disable_any_whitespace or serving.constrained_json_max_whitespace_cnt == 0:
        options["compact"] = True
    elif serving.constrained_json_max_whitespace_cnt is not None:
        options["max_whitespace"] = serving.constrained_json_max_whitespace_cnt
    backend = Backend(tokenizer, end_tokens, **options)

    # SGLang lets a model think first only under its own backends, so a plug-in has to add that wrapper itself.
    if serving.reasoning_parser:
        parser = ReasoningParser(model_type=serving.reasoning_parser, stream_reasoning=False, tokenizer=tokenizer)
        if parser.detector.get_think_end_token_ids(tokenizer):
            strict = serving.enable_strict_thinking
            return ReasonerGrammarBackend(backend, parser, tokenizer, enable_strict_thinking=strict)
    return backend


class Backend(MaskKernels, BaseGrammarBackend):
    """An InvalidGrammarObject becomes a 400 with its message."""

    is_support_token_filter = True
    set_token_filter = staticmethod(XGrammarGrammarBackend.set_token_filter)

    def __init__(self, tokenizer: Any, end_tokens: Set[int], **options: Any) -> None:
        super().__init__()
        self._tokenizer, self._options = tokenizer, options
        self.vocabulary = read_vocabulary(tokenizer, end_tokens)
        self._compiler = self._framing_compiler = Compiler(self.vocabulary, **options)

    def dispatch_json(self, key_string: str) -> Grammar | InvalidGrammarObject:
        return _compile(self._compiler, json_schema="{}" if key_string == _ANY_JSON else key_string)

    def dispatch_regex(self, key_string: str) -> Grammar | InvalidGrammarObject:
        return _compile(self._compiler, regex=key_string)

    def dispatch_ebnf(self, key_string: str) -> Grammar | InvalidGrammarObject:
        """The field takes Lark too, as under the other backends, and a tag that SGLang is not to read first."""
        if key_string.lstrip("\ufeff \t\r\n").startswith("{"):
            return self.dispatch_structural_tag(key_string)
        as_gbnf = _compile(self._compiler, gbnf=key_string)
        if isinstance(as_gbnf, Grammar):
            return as_gbnf
        as_lark = _compile(self._compiler, lark=key_string)
        # Only GBNF has this sign, so it tells which error is meant. It cannot choose ahead: a Lark string may hold it.
        return as_lark if isinstance(as_lark, Grammar) or "::=" not in key_string else as_gbnf

    def dispatch_structural_tag(self, key_string: str) -> Grammar | InvalidGrammarObject:
        return _compile(self._compiler, structural_tag=key_string)

    def reserve_framing_tokens(self, token_ids: Sequence[int]) -> None:
        """Keep the tokens that frame a model's answer out of the answer itself."""
        vocabulary = read_vocabulary(self._tokenizer, set(self.vocabulary.end_tokens), set(token_ids))
        self._framing_compiler = Compiler(vocabulary, **self._options)

    def compile_framed_grammar(
        self, grammar: Grammar, frame: Callable[[dict[str, Any]], dict[str, Any]]
    ) -> Grammar | InvalidGrammarObject:
        """Put a grammar into the structural tag of a model that answers in messages, as Inkling does."""
        [(language, source)] = grammar.source.items()
        content: dict[str, Any]
        if language == "json_schema":
            content = {"type": "json_schema", "json_schema": json.loads(source)}
        elif language == "regex":
            content = {"type": "regex", "pattern": source}
        elif language == "structural_tag":
            content = (tag := json.loads(source)).get("format", tag)
        else:
            content = {"type": "grammar", "grammar": source, "syntax": "lark" if language == "lark" else "ebnf"}
        return _compile(self._framing_compiler, structural_tag=json.dumps(frame(content)))


def _compile(compiler: Compiler, **source: str) -> Grammar | InvalidGrammarObject:
    try:
        return Grammar(compiler.compile(**source), source)
    except ValueError as error:
        return InvalidGrammarObject(str(error))
