"""The types of a constraint's options. The library reads and checks them."""

from collections.abc import Mapping
from typing import Any, TypedDict


class Limits(TypedDict, total=False):
    """Bounds on the time and memory of one grammar. What is left out is far above real use."""

    size: int
    elements: int
    depth: int
    text_depth: int
    digits: int
    automaton_bytes: int
    alternatives: int
    work: int


class Options(TypedDict, total=False):
    """The keywords that a Constraint takes beside its grammar."""

    compact: bool
    """Allow no whitespace in JSON."""
    max_whitespace: int
    """The most bytes of whitespace in a row."""
    leading_whitespace: bool
    """False allows none before a JSON value."""
    declared_order: bool
    """Ask for an object's keys in the schema's order."""
    closed_objects: bool
    """Allow only the keys that an object declares, unless it mentions additionalProperties."""
    minimal_escapes: bool
    """Give every string one spelling."""
    plain_integers: bool
    """Write an integer with digits alone, and not as 1.0 or 1e2."""
    formats_as_annotations: bool
    """Leave the keyword format unenforced."""
    default_draft: int
    """4, 6, 7, 2019 or 2020, for a schema without $schema."""
    source: str
    """The text that strings under "x-quote" must be passages of."""
    documents: Mapping[str, str | Mapping[str, Any]]
    """The other documents that a schema refers to, or their texts, by URI."""
    reasoning_end: str
    """Allow free text first, up to this marker, such as "</think>"."""
    reasoning_budget: int
    """The most tokens of that free text."""
    max_rollback: int
    """The most tokens that a matcher will take back. Its memory then does not grow with the text."""
    limits: Limits
