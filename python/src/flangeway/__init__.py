"""Flangeway says which tokens may come next under a grammar.

Make a Vocabulary once for a model, a Constraint once for a grammar, and a Matcher for each sequence:

    matcher = Constraint(vocabulary, json_schema=text).start()
    row = numpy.empty(vocabulary.mask_words, numpy.int32)
    matcher.fill(row)  # token t is allowed if row[t // 32] >> t % 32 & 1
    matcher.accept(token)

flangeway.transformers and flangeway.vllm have logits processors, and SGLang finds a backend by itself.
"""

from flangeway._binding import Constraint, Matcher, Vocabulary, fill_batch
from flangeway._errors import BatchError, DeadEndError, Error, ForkError, GrammarError, LimitError
from flangeway._options import Limits, Options

__all__ = [
    "BatchError",
    "Constraint",
    "DeadEndError",
    "Error",
    "ForkError",
    "GrammarError",
    "LimitError",
    "Limits",
    "Matcher",
    "Options",
    "Vocabulary",
    "fill_batch",
]
