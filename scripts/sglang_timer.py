"""A plug-in for SGLang that logs the time which any grammar backend takes, for bench_sglang.py."""

import functools
import os
from collections.abc import Callable
from time import perf_counter
from typing import Any

LOG = "GRAMMAR_TIME_LOG"

PROCESSOR = "sglang.srt.managers.scheduler_components.batch_result_processor.SchedulerBatchResultProcessor"
PARTS = {
    "sglang.srt.constrained.base_grammar_backend.BaseGrammarBackend._init_value_dispatch": "compile",
    "sglang.srt.sampling.grammar_mask.build_grammar_mask": "fill",
    PROCESSOR + "._apply_prefill_grammar": "accept",
    PROCESSOR + "._accept_grammar_tokens": "accept",
}


def timed(part: str, original: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
    begin = perf_counter()
    try:
        return original(*args, **keywords)
    finally:
        seconds = perf_counter() - begin
        with open(os.environ[LOG], "a") as log:
            print(part, seconds, file=log)


def register() -> None:
    from sglang.srt.plugins.hook_registry import HookRegistry, HookType

    for target, part in PARTS.items():
        HookRegistry.register(target, functools.partial(timed, part), HookType.AROUND)
