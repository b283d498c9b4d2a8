"""A logits processor for transformers' generate."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Sequence

import numpy as np
import numpy.typing as npt
import torch
import transformers

from flangeway import BatchError, Constraint, DeadEndError, _logits, fill_batch

__all__ = ["LogitsProcessor"]

_Tokens = npt.NDArray[np.int64]


class LogitsProcessor(transformers.LogitsProcessor):
    """Holds each sequence of a generate call to a constraint, under greedy search, sampling, beams or drafts.

        model.generate(**inputs, logits_processor=[LogitsProcessor(constraint)])

    It serves one call at a time.
    """

    supports_continuous_batching = False

    def __init__(self, constraints: Constraint | Sequence[Constraint | None], *, num_beams: int = 1) -> None:
        """Take one constraint for all prompts, or one for each. None leaves that prompt's text free.

        num_beams is generate's. It only matters when a beam has no way on, which is otherwise an error.
        """
        self._constraints = [constraints] if isinstance(constraints, Constraint) else list(constraints)
        if not self._constraints or not all(isinstance(c, Constraint | None) for c in self._constraints):
            raise TypeError("expected a Constraint, or one for each prompt")
        if num_beams < 1:
            raise ValueError(f"num_beams is {num_beams}, and must be at least 1")
        self._beams = num_beams
        self._prompts: _Tokens = np.empty((0, 0), np.int64)
        self._texts: dict[int, _Text] = {}  # by row

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        """Return the scores with minus infinity for each token that is not allowed."""
        sequences = input_ids.cpu().numpy().copy()
        prompts, generated = np.hsplit(sequences, [self._prompts.shape[1]])
        if not (np.array_equal(prompts, self._prompts) and self._follow(generated)):
            self._start(sequences)

        live = [row for row, text in self._texts.items() if not text.has_ended() and not text.has_strayed()]
        masks = _logits.new_masks(scores, [c.vocabulary for c in self._constraints if c])
        errors: dict[int, Exception] = {}
        try:
            fill_batch([self._texts[row].matcher for row in live], masks, live)
        except BatchError as batch:
            errors = {live[i]: error for i, error in batch.errors.items()}
        scores = scores.masked_fill(_logits.forbidden(masks, scores), -torch.inf)
        # The others are being padded, or are a beam without a chance, or a draft that will be dropped.
        # What they draw is not used, but sampling fails on a row that has nothing to draw.
        for row in self._texts.keys() - live:
            scores[row] = -torch.inf
            scores[row, self._texts[row].constraint.vocabulary.end_tokens[0]] = 0
        self._check(live, scores, errors)
        return scores

    def _start(self, prompts: _Tokens) -> None:
        # generate repeats each prompt in place, for its beams or its samples.
        repeats, extra = divmod(len(prompts), len(self._constraints))
        if extra:
            raise ValueError(f"there are {len(self._constraints)} constraints for {len(prompts)} sequences")
        self._prompts = prompts
        self._texts = {row: _Text(c) for row in range(len(prompts)) if (c := self._constraints[row // repeats])}

    def _follow(self, generated: _Tokens) -> bool:
        """Bring the texts up to date. Return False if they cannot have come to this, so that generate is a new call."""
        if any(len(text.tokens) >= generated.shape[1] for text in self._texts.values()):
            return all(text.go_back(generated[row]) for row, text in self._texts.items())

        # Beams change rows, and one beam may become several.
        known = {(text.constraint, text.tokens.tobytes()): text for text in self._texts.values()}
        texts: dict[int, _Text] = {}
        taken: set[_Text] = set()
        for row, own in self._texts.items():
            before = generated[row, :-1]
            text = own if np.array_equal(own.tokens, before) else known.get((own.constraint, before.tobytes()))
            if text is None:
                return False
            texts[row] = text.clone() if text in taken else text
            taken.add(text)
        for row, text in texts.items():
            text.go_on(generated[row])
        self._texts = texts
        return True

    def _check(self, live: list[int], scores: torch.Tensor, errors: dict[int, Exception]) -> None:
        """Raise if a sequence has no way on. Greedy search would take any token, and the text would be invalid."""
        has_token = (scores > -torch.inf).any(1).tolist()
        for _, beams in itertools.groupby(live, lambda row: row // self._beams):
            first, *others = beams
            if not any(has_token[row] for row in (first, *others)):
                raise errors.get(first) or DeadEndError(
                    f"sequence {first} has no token left: all that its grammar allows were ruled out before, by a "
                    "setting such as min_new_tokens or no_repeat_ngram_size; for beams, give the processor num_beams"
                )


class _Text:
    """What one row has generated, with a matcher that has taken as much of it as it allows."""

    def __init__(self, constraint: Constraint) -> None:
        if not constraint.vocabulary.end_tokens:
            raise ValueError("the constraint's vocabulary has no end tokens, so generate could never stop")
        self.constraint = constraint
        self.matcher = constraint.start()
        self.tokens: _Tokens = np.empty(0, np.int64)
        self._accepted = 0

    def clone(self) -> _Text:
        clone = copy.copy(self)
        clone.matcher = self.matcher.clone()
        return clone

    def go_on(self, tokens: _Tokens) -> None:
        """Take the tokens so far and one more."""
        if not self.has_strayed() and not self.has_ended() and self.matcher.accept(tokens[-1]):
            self._accepted += 1
        self.tokens = tokens

    def go_back(self, tokens: _Tokens) -> bool:
        """Take what is left after a draft was rejected: a start of the text, and a token that the mask allowed."""
        kept = len(tokens) - 1
        if not 0 <= kept <= self._accepted or not np.array_equal(self.tokens[:kept], tokens[:kept]):
            return False
        self.matcher.rollback(self._accepted - kept)
        self.tokens, self._accepted = tokens[:kept], kept
        self.go_on(tokens)
        return not self.has_strayed()

    def has_strayed(self) -> bool:
        return self._accepted < len(self.tokens)

    def has_ended(self) -> bool:
        return self._accepted > 0 and self.tokens[self._accepted - 1] in self.constraint.vocabulary.end_tokens
