"""A logits processor for vLLM 0.35 and later: vllm serve MODEL --logits-processors flangeway.vllm:LogitsProcessor.

It is not an entry point, because vLLM would load that unasked, and a version with another interface would not start.
"""

from __future__ import annotations

import functools
import json
import logging
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from vllm.tokenizers import cached_tokenizer_from_config
from vllm.v1.worker.gpu.sample import logits_processor

from flangeway import BatchError, Constraint, Error, Matcher, Vocabulary, _logits, fill_batch
from flangeway._serving import Compiler

__all__ = ["LogitsProcessor"]

_logger = logging.getLogger(__name__)

# The key of a request's extra_args, or vllm_xargs.
_ARGUMENT = "flangeway"
_SERVERS_OWN = {"limits", "max_rollback"}
# Each of these could rule out all that the grammar allows, or go on after its end.
_AT_ODDS = ("structured_outputs", "min_tokens", "ignore_eos", "allowed_token_ids", "bad_words")
_EXPECTED = f'{_ARGUMENT} must be an object such as {{"regex": "a+"}}, without limits or max_rollback'


@dataclass
class _Request:
    matcher: Matcher | None  # None once it has failed
    accepted: int = 0


class LogitsProcessor(logits_processor.LogitsProcessor):
    """Holds a request to the grammar in its extra_args["flangeway"], which has the keywords of Constraint."""

    def __init__(self, vllm_config: Any, req_states: Any) -> None:
        model = vllm_config.model_config
        end_tokens = model.try_get_generation_config().get("eos_token_id")
        self._vocabulary = Vocabulary.from_transformers(cached_tokenizer_from_config(model), end_tokens)
        self._compile = _cached(Compiler(self._vocabulary))
        self._states = req_states
        self._requests: dict[int, _Request] = {}  # by slot

    @classmethod
    def validate_params(cls, sampling_params: Any) -> None:
        """Raise ValueError, which the client gets as a 400. Later, no error could reach it."""
        if (keywords := _keywords(sampling_params)) is None:
            return
        for name in _AT_ODDS:
            if getattr(sampling_params, name):
                raise ValueError(f"{_ARGUMENT} cannot be used with {name}")
        if sampling_params.thinking_token_budget is not None:  # it forces its marker after the mask
            raise ValueError(f"{_ARGUMENT} cannot be used with thinking_token_budget; give it reasoning_budget")
        try:
            _compile_for_bytes()(keywords)
        except (TypeError, RecursionError) as error:
            raise ValueError(f"{_ARGUMENT}: {error}") from error

    def add_request(self, req_idx: int, sampling_params: Any) -> bool:
        self._requests.pop(req_idx, None)
        if (keywords := _keywords(sampling_params)) is None:
            return False
        request = self._requests[req_idx] = _Request(None)
        try:
            request.matcher = self._compile(keywords).start()
        except Exception as error:  # any would end the engine
            _fail(request, error)
        return True

    def apply(self, logits: torch.Tensor, ctx: Any) -> torch.Tensor:
        if self._requests.keys().isdisjoint(ctx.idx_mapping_np.tolist()):
            return logits
        slots, positions, inputs = torch.stack([ctx.expanded_idx_mapping, ctx.pos, ctx.input_ids]).tolist()
        rows = defaultdict(list)  # a request's first row follows its text, and each further one a token of its draft
        for row, slot in enumerate(slots):
            if slot in self._requests and positions[row] + 1 >= self._states.prefill_len.np[slot]:
                rows[slot].append(row)
        self._catch_up({slot: positions[first] + 1 for slot, (first, *_) in rows.items()})

        masks = _logits.new_masks(logits, [self._vocabulary])
        live = [(slot, matcher) for slot in rows if (matcher := self._requests[slot].matcher)]
        try:
            fill_batch([matcher for _, matcher in live], masks, [rows[slot][0] for slot, _ in live])
        except BatchError as batch:
            for i, error in batch.errors.items():
                _fail(self._requests[live[i][0]], error)
        only_end = np.zeros(masks.shape[1], np.int32)
        for token in self._vocabulary.end_tokens:
            only_end.view(np.uint32)[token // 32] |= 1 << token % 32
        for slot, (first, *draft) in rows.items():
            # Where no mask comes below, only the end is left: vLLM lets a processor end a request in no other way.
            request = self._requests[slot]
            filled = _fill_draft(request, [inputs[row] for row in draft], masks[first + 1 :])
            for row in draft[filled:] if request.matcher else (first, *draft):
                masks[row] = only_end
        return logits.masked_fill_(_logits.forbidden(masks, logits), -torch.inf)

    def _catch_up(self, lengths: dict[int, int]) -> None:
        """Accept what each request has generated up to its length. All the tokens come from the device in one read."""
        places = [
            (slot, position)
            for slot, length in lengths.items()
            if self._requests[slot].matcher
            for position in range(int(self._states.prompt_len.np[slot]) + self._requests[slot].accepted, length)
        ]
        if not places:
            return
        slots, positions = map(list, zip(*places, strict=True))
        for slot, token in zip(slots, self._states.all_token_ids.gpu[slots, positions].tolist(), strict=True):
            request = self._requests[slot]
            request.accepted += 1
            try:
                if request.matcher and not request.matcher.accept(token):
                    raise ValueError(f"the grammar does not allow token {token}")
            except (Error, ValueError) as error:
                _fail(request, error)


def _fill_draft(request: _Request, draft: list[int], masks: _logits.Masks) -> int:
    """Fill the mask after each token of a draft, as far as it is valid, and return how many that were."""
    if not (matcher := request.matcher) or not draft:
        return 0
    accepted = filled = 0
    try:
        while filled < len(draft) and matcher.accept(draft[filled]):
            accepted += 1
            matcher.fill(masks[filled])
            filled += 1
    except Error as error:
        _logger.warning("a draft leads where its grammar cannot go on: %s", error)
    try:
        matcher.rollback(accepted)
    except (Error, ValueError) as error:
        _fail(request, error)
    return filled


def _fail(request: _Request, error: Exception) -> None:
    _logger.error("a request is ended before its text is complete: %s", error)
    request.matcher = None


def _keywords(sampling_params: Any) -> object:
    """Return a request's grammar and options: a dict, or its JSON, since vllm_xargs takes no object."""
    return (sampling_params.extra_args or {}).get(_ARGUMENT)


def _cached(compiler: Compiler) -> Callable[[object], Constraint]:
    @functools.lru_cache(maxsize=256)
    def compile_keywords(text: str) -> Constraint:
        try:
            keywords = json.loads(text)
        except ValueError as error:
            raise ValueError(f"{_EXPECTED}: {error}") from error
        if not isinstance(keywords, dict) or _SERVERS_OWN & keywords.keys():
            raise ValueError(_EXPECTED)
        return compiler.compile(**keywords)

    return lambda given: compile_keywords(given if isinstance(given, str) else json.dumps(given))


@functools.cache
def _compile_for_bytes() -> Callable[[object], Constraint]:
    """vLLM gives validate_params no tokenizer. A grammar that needs one, because it names a token, is thus refused."""
    return _cached(Compiler(Vocabulary([*(bytes([byte]) for byte in range(256)), b""], [256])))
