"""The plug-in that gives SGLang --grammar-backend flangeway."""

from typing import Any


def register() -> None:
    """SGLang calls this in each of its processes, whatever backend it uses. So it loads nothing of ours."""
    from sglang.srt.arg_groups.choices import add_grammar_backend_choices
    from sglang.srt.constrained.base_grammar_backend import register_grammar_backend

    add_grammar_backend_choices(["flangeway"])
    register_grammar_backend("flangeway", _create)


def _create(server_args: Any, tokenizer: Any, vocab_size: int, end_tokens: set[int] | None) -> Any:
    from sglang.srt.runtime_context import get_serving

    from flangeway._sglang.backend import create

    return create(get_serving(), tokenizer, end_tokens or set())
