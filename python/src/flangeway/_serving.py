"""What the plug-ins of servers share: how a stranger's grammar is compiled."""

import json
import os
from typing import Any

from flangeway import Constraint, GrammarError, Vocabulary

VARIABLE = "FLANGEWAY_OPTIONS"

_DEFAULTS = {
    "max_rollback": 256,  # drafts are far shorter
    "plain_integers": True,  # many clients would read 1.0 as a float, or not at all
    "minimal_escapes": True,
    "leading_whitespace": False,
}


class Compiler:
    """Compiles requests' grammars under the options of the server and of its environment."""

    def __init__(self, vocabulary: Vocabulary, **options: Any) -> None:
        self.vocabulary = vocabulary
        try:
            self._options = _DEFAULTS | options | json.loads(os.environ.get(VARIABLE) or "{}")
            Constraint(vocabulary, json_schema="{}", **self._options)
        except (TypeError, ValueError) as error:  # now, and not as every request's fault
            raise ValueError(f"{VARIABLE} must be a JSON object of options: {error}") from error

    def compile(self, **grammar: Any) -> Constraint:
        """Take the keywords of Constraint. Raises ValueError for a grammar that cannot even start a text."""
        constraint = self._as_clients_expect(self._options | grammar)
        constraint.start().fill(memoryview(bytearray(4 * self.vocabulary.mask_words)).cast("i"))
        return constraint

    def _as_clients_expect(self, keywords: dict[str, Any]) -> Constraint:
        if "json_schema" not in keywords:
            return Constraint(self.vocabulary, **keywords)
        # Keys in the schema's order and no others, as XGrammar and OpenAI have them.
        keywords = {"declared_order": True} | keywords
        closed: dict[str, Any] = {"closed_objects": True} | keywords
        try:
            return Constraint(self.vocabulary, **closed)
        except GrammarError:  # it may need a key that it does not declare, as under minProperties
            return Constraint(self.vocabulary, **keywords)
