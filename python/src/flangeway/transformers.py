"""A logits processor for transformers' generate."""

from __future__ import annotations

import copy
from collections import defaultdict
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

    def __init__(self, constraints: Constraint | Sequence[Constraint | None]) -> None:
        """Take one constraint for all prompts, or one for each. None leaves that prompt's text free."""
        self._constraints = [constraints] if isinstance(constraints, Constraint) else list(constraints)
        if not self._constraints or not all(isinstance(c, Constraint | None) for c in self._constraints):
            raise TypeError("expected a Constraint, or one for each prompt")
        self._prompts: _Tokens = np.empty((0, 0), np.int64)
        self._length = 0  # of the last call's sequences
        self._texts: dict[int, _Text] = {}  # by row

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        """Return the scores with minus infinity for each token that is not allowed."""
        sequences = input_ids.cpu().numpy()
        if not self._continues(sequences):
            self._start(sequences)
        self._length = sequences.shape[1]
        self._follow(sequences[:, self._prompts.shape[1] :].copy())

        masks = _logits.new_masks(scores, [c.vocabulary for c in self._constraints if c])
        for row, text in self._texts.items():
            if text.has_ended():  # generate pads the row, whatever it draws
                _logits.allow_only(masks[row], text.constraint.vocabulary.end_tokens)
            elif text.has_strayed():  # a beam whose score is minus infinity, or a draft that will be dropped
                masks[row] = 0
        rows = [row for row, text in self._texts.items() if not text.has_ended() and not text.has_strayed()]
        errors: dict[int, Exception] = {}
        try:
            fill_batch([self._texts[row].matcher for row in rows], masks, rows)
        except BatchError as batch:
            errors = {rows[i]: error for i, error in batch.errors.items()}
        scores = scores.masked_fill(_logits.forbidden(masks, scores), -torch.inf)
        self._check(rows, scores, errors)
        return scores

    def _continues(self, sequences: _Tokens) -> bool:
        """Within one call of generate, sequences keep their prompts, and grow by at most a token at a time."""
        prompts = sequences[:, : self._prompts.shape[1]]
        return sequences.shape[1] <= self._length + 1 and np.array_equal(prompts, self._prompts)

    def _start(self, prompts: _Tokens) -> None:
        # generate repeats each prompt in place, for its beams or its samples.
        repeats, extra = divmod(len(prompts), len(self._constraints))
        if extra:
            raise ValueError(f"there are {len(self._constraints)} constraints for {len(prompts)} sequences")
        self._prompts = prompts.copy()
        self._texts = {row: _Text(c) for row in range(len(prompts)) if (c := self._constraints[row // repeats])}

    def _follow(self, generated: _Tokens) -> None:
        """Give each row the text that it continues. Beams change rows, and one beam may become several."""
        known = {(text.constraint, text.tokens.tobytes()): text for text in self._texts.values()}
        texts: dict[int, _Text] = {}
        taken: set[_Text] = set()
        for row, own in self._texts.items():
            parent = generated[row, :-1]
            text = own if np.array_equal(own.tokens, parent) else known.get((own.constraint, parent.tobytes()), own)
            texts[row] = text.clone() if text in taken else text
            taken.add(text)
        for row, text in texts.items():
            text.become(generated[row])
        self._texts = texts

    def _check(self, rows: list[int], scores: torch.Tensor, errors: dict[int, Exception]) -> None:
        """Raise if a prompt has no way on. Greedy search would take any token, and the text would be invalid."""
        has_token = (scores > -torch.inf).any(1).tolist()
        if all(has_token[row] for row in rows):
            return
        beams = defaultdict(list)
        for row in rows:
            beams[self._texts[row].constraint, self._prompts[row].tobytes()].append(row)
        for first, *others in beams.values():
            if not any(has_token[row] for row in (first, *others)):
                raise errors.get(first) or DeadEndError(
                    f"sequence {first} has no token left: all that its grammar allows were ruled out before, "
                    "by a setting such as min_new_tokens, no_repeat_ngram_size or bad_words_ids"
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

    def become(self, tokens: _Tokens) -> None:
        """Go back to where the tokens part from those so far, as they do after a rejected draft, and on from there."""
        shared = min(self._accepted, len(tokens))
        if (differences := np.flatnonzero(self.tokens[:shared] != tokens[:shared])).size:
            shared = int(differences[0])
        if shared < self._accepted:
            self.matcher.rollback(self._accepted - shared)
        self.tokens, self._accepted = tokens, shared
        while self.has_strayed() and not self.has_ended() and self.matcher.accept(tokens[self._accepted]):
            self._accepted += 1

    def has_strayed(self) -> bool:
        return self._accepted < len(self.tokens)

    def has_ended(self) -> bool:
        return self._accepted > 0 and self.tokens[self._accepted - 1] in self.constraint.vocabulary.end_tokens
