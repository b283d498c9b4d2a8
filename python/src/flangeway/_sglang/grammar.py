"""A request's matcher, as SGLang's scheduler drives it."""

from __future__ import annotations

import contextlib

import torch
from sglang.srt.constrained.base_grammar_backend import BaseGrammarObject, GrammarRow
from sglang.srt.constrained.xgrammar_backend import XGrammarGrammarBackend

from flangeway import BatchError, Constraint, Error, Vocabulary, fill_batch

_ALL_ALLOWED = -1


class MaskKernels:
    """Our masks have XGrammar's layout, so the server's own code pins them, moves them and applies them."""

    vocabulary: Vocabulary
    move_vocab_mask = staticmethod(XGrammarGrammarBackend.move_vocab_mask)

    def allocate_vocab_mask(self, vocab_size: int, batch_size: int, device: str) -> torch.Tensor:
        return XGrammarGrammarBackend.allocate_vocab_mask(max(vocab_size, len(self.vocabulary)), batch_size, device)

    @staticmethod
    def apply_vocab_mask(logits: torch.Tensor, vocab_mask: torch.Tensor) -> None:
        words = (logits.shape[-1] + 31) // 32
        if vocab_mask.shape[-1] > words:  # the tokenizer has more tokens than the model, and the kernels refuse that
            vocab_mask = vocab_mask[:, :words].contiguous()
        XGrammarGrammarBackend.apply_vocab_mask(logits, vocab_mask)
        # min_tokens may have ruled out all that a mask allows, and sampling from nothing would end the server.
        # The row gets any one token, which its grammar then refuses.
        logits[:, 0].masked_fill_(logits.amax(1) == -torch.inf, 0)


class Grammar(MaskKernels, BaseGrammarObject):
    """An exception while a mask is filled would end the server, and a mask that allows nothing breaks sampling.

    So after a limit or a dead end the mask allows everything, and the error waits for the token that is drawn
    from it. A ValueError there ends only this request, and the token never reaches the client.
    """

    def __init__(self, constraint: Constraint, source: dict[str, str]) -> None:
        super().__init__()
        self.source = source
        self.vocabulary = constraint.vocabulary
        self._constraint = constraint
        self._matcher = constraint.start()
        self._has_ended = False
        self._failure: Exception | None = None
        self.current_token: int | None = None

    def copy(self) -> Grammar:
        """Return the grammar at its start, for another request."""
        return Grammar(self._constraint, self.source)

    def memory_size_bytes(self) -> int:
        """Return a guess for SGLang's cache. It is high, since grammars grow with use and compile quickly."""
        return (4 << 20) + 64 * sum(map(len, self.source.values()))

    def is_terminated(self) -> bool:
        return self._has_ended

    def accept_token(self, token: int) -> None:
        if self._has_ended:  # under overlap, a request may run one step beyond its end
            return
        is_end = token in self.vocabulary.end_tokens
        try:
            if self._failure:
                raise self._failure
            if not self._matcher.accept(token):
                raise ValueError(f"the grammar does not allow token {token} here; is min_tokens in its way?")
            if is_end and not self._matcher.is_complete():
                self._matcher.rollback(1)
                raise ValueError(f"the grammar goes on after token {token}, at which the server stops")
        except Error as error:
            raise ValueError(str(error)) from error
        self.current_token, self._has_ended = token, is_end

    def try_accept_tokens(self, tokens: list[int]) -> bool:
        """Accept all of the tokens, or none."""
        before = self.current_token
        accepted = 0
        with contextlib.suppress(ValueError):
            while accepted < len(tokens) and not self._has_ended:
                self.accept_token(tokens[accepted])
                accepted += 1
        if accepted < len(tokens):
            self.rollback(accepted)
            self.current_token = before
        return accepted == len(tokens)

    def rollback(self, k: int) -> None:
        if k == 0:
            return
        try:
            self._matcher.rollback(k)
            self._has_ended, self._failure = False, None
        except (Error, ValueError) as error:
            self._failure = error

    def fill_vocab_mask(self, vocab_mask: torch.Tensor, idx: int) -> None:
        try:
            self._matcher.fill(vocab_mask.numpy()[idx])
        except (Error, ValueError) as error:
            self._fail(error, vocab_mask[idx])

    @staticmethod
    def fill_vocab_mask_batched(entries: list[GrammarRow], vocab_mask: torch.Tensor) -> None:
        ours = []
        for entry in entries:
            if isinstance(entry.grammar, Grammar):
                ours.append(entry)
            else:  # SGLang's wrapper for a model that thinks
                entry.grammar.fill_vocab_mask(vocab_mask, entry.row)
        try:
            fill_batch([entry.grammar._matcher for entry in ours], vocab_mask, [entry.row for entry in ours])
        except BatchError as batch:
            for i, error in batch.errors.items():
                ours[i].grammar._fail(error, vocab_mask[ours[i].row])

    def _fail(self, error: Exception, row: torch.Tensor) -> None:
        self._failure = error
        row.fill_(_ALL_ALLOWED)
