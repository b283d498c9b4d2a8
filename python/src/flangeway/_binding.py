"""The classes over the native module. They convert arguments, and leave all judging to the library."""

from __future__ import annotations

import json
import operator
import os
from array import array
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias, Unpack

from flangeway._errors import BatchError, ForkError
from flangeway._options import Options

if TYPE_CHECKING:
    from flangeway import _native

Json: TypeAlias = str | bytes | Mapping[str, Any]
"""A JSON text, or its value."""

Masks: TypeAlias = Any
"""An array of int32 that is contiguous and writable: NumPy's, torch's on the CPU, or array.array("i")."""


def _load() -> None:
    """Start Go's runtime. That waits for the first use, so that a process can fork until then."""
    global _native
    from flangeway import _native


def _packed(tokens: Iterable[int]) -> bytes:
    return array("i", iter(tokens)).tobytes()  # without iter, bytes would be taken for the array's memory


def _encoded(source: object) -> bytes:
    if isinstance(source, bytes | bytearray):
        return bytes(source)
    if isinstance(source, str):
        return source.encode()
    return json.dumps(source, ensure_ascii=False, allow_nan=False, default=_as_dict).encode()


def _as_dict(value: object) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise TypeError(f"a {type(value).__name__} is not JSON")
    return dict(value)


class _Shared:
    """What never changes is its own copy, as transformers and others need when they copy their settings."""

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Vocabulary(_Shared):
    """The bytes that each token of a model stands for. Making one prepares tables, so make it once."""

    end_tokens: tuple[int, ...]
    """The tokens that end a text. They are allowed wherever it is complete."""
    mask_words: int
    """How many int32 a mask needs."""

    def __init__(
        self,
        pieces: Iterable[bytes],
        end_tokens: Iterable[int] = (),
        *,
        special_tokens: Mapping[str, int] | None = None,
    ) -> None:
        """Make the vocabulary in which token i stands for pieces[i].

        An empty piece is a special token, and so is each of special_tokens, whatever its piece. Those are never
        allowed as text, only where a grammar names them.
        """
        entries = []
        for token, piece in enumerate(pieces):
            # A str is most likely a tokenizer's spelling, such as "Ġthe", which would silently give wrong masks.
            if not isinstance(piece, bytes | bytearray):
                raise TypeError(f"token {token} is {piece!r}, expected the bytes that it stands for")
            entries.append((bytes(piece), False))
        for name, token in (special_tokens or {}).items():
            if not 0 <= token < len(entries):
                raise ValueError(f"{name!r} names token {token}, which is not among the {len(entries)} tokens")
            if entries[token][1]:
                raise ValueError(f"{name!r} names token {token}, which already has a name")
            entries[token] = (name.encode(), True)
        _load()
        ends = _packed(end_tokens)
        self._adopt(_native.vocabulary_new(tuple(entries), ends), ends)

    @classmethod
    def from_tokenizer_json(cls, file: Json | os.PathLike[str], end_tokens: Iterable[int]) -> Self:
        """Read a Hugging Face tokenizer.json, from its path, its text or its value."""
        if isinstance(file, os.PathLike) or isinstance(file, str) and "{" not in file:
            file = Path(file).read_bytes()
        _load()
        self, ends = cls.__new__(cls), _packed(end_tokens)
        self._adopt(_native.vocabulary_parse(_encoded(file), ends), ends)
        return self

    @classmethod
    def from_transformers(cls, tokenizer: Any, end_tokens: int | Iterable[int] | None = None) -> Self:
        """Read a tokenizer of transformers. end_tokens, such as generation_config.eos_token_id, join its own."""
        if not hasattr(tokenizer, "backend_tokenizer"):
            raise TypeError(f"a {type(tokenizer).__name__} has no tokenizer.json; give Vocabulary its pieces")
        ends = [end_tokens] if isinstance(end_tokens, int) else list(end_tokens or ())
        if tokenizer.eos_token_id is not None:
            ends.append(tokenizer.eos_token_id)
        return cls.from_tokenizer_json(tokenizer.backend_tokenizer.to_str(), ends)

    def _adopt(self, handle: _native.Handle, ends: bytes) -> None:
        self._handle = handle
        self._size = _native.vocabulary_size(handle)
        self.end_tokens = tuple(sorted(set(array("i", ends))))
        self.mask_words = (self._size + 31) // 32

    def __len__(self) -> int:
        return self._size


class Constraint(_Shared):
    """A grammar seen through a vocabulary. Threads and sequences can share it."""

    vocabulary: Vocabulary

    def __init__(
        self,
        vocabulary: Vocabulary,
        *,
        json_schema: Json | bool | None = None,
        regex: str | None = None,
        gbnf: str | None = None,
        lark: str | None = None,
        structural_tag: Json | None = None,
        **options: Unpack[Options],
    ) -> None:
        """Compile exactly one grammar. Raises GrammarError or LimitError."""
        if not isinstance(vocabulary, Vocabulary):
            raise TypeError(f"expected a Vocabulary, not a {type(vocabulary).__name__}")
        for name, text in (("regex", regex), ("gbnf", gbnf), ("lark", lark)):
            if not isinstance(text, str | bytes | None):
                raise TypeError(f"{name} is a {type(text).__name__}, expected a str")
        sources = {
            _native.JSON_SCHEMA: json_schema,
            _native.REGEX: regex,
            _native.GBNF: gbnf,
            _native.LARK: lark,
            _native.STRUCTURAL_TAG: structural_tag,
        }
        given = [(language, source) for language, source in sources.items() if source is not None]
        if len(given) != 1:
            raise TypeError("give exactly one of json_schema, regex, gbnf, lark and structural_tag")
        [(language, source)] = given
        written = json.dumps(options, default=_as_dict) if options else ""
        self._handle = _native.constraint_new(vocabulary._handle, language, _encoded(source), written)
        self.vocabulary = vocabulary

    def start(self) -> Matcher:
        """Return a matcher for a new, empty sequence."""
        return Matcher(_native.matcher_new(self._handle))

    def warnings(self) -> list[str]:
        """Return the probable slips in the grammar's schemas, such as "maxlength", each with its place."""
        return _native.constraint_warnings(self._handle).decode(errors="replace").split("\n")[:-1]


class Matcher:
    """Follows one sequence of tokens. It comes from Constraint.start. A call that fails leaves it as it was."""

    __slots__ = ("_handle",)

    def __init__(self, handle: _native.Handle) -> None:
        self._handle = handle

    def fill(self, row: Masks) -> None:
        """Overwrite all of row with the tokens that are allowed next: token t is bit t % 32 of row[t // 32].

        The row may be longer than Vocabulary.mask_words. After a DeadEndError or a LimitError it allows nothing.
        """
        _native.matcher_fill(self._handle, row)

    def accept(self, token: int) -> bool:
        """Append a token to the sequence if it is allowed, and return whether it was."""
        return _native.matcher_accept(self._handle, token)

    def validate(self, draft: Iterable[int]) -> int:
        """Return how many of a draft's tokens would be accepted in turn. It accepts none, and makes no mask."""
        return _native.matcher_validate(self._handle, _packed(draft))

    def rollback(self, tokens: int) -> None:
        """Take back the last tokens that were accepted."""
        _native.matcher_rollback(self._handle, tokens)

    def forced(self) -> bytes:
        """Return the bytes with which every complete text goes on, at most 4,096 at a time."""
        return _native.matcher_forced(self._handle)

    def is_complete(self) -> bool:
        """Return whether the text may end here."""
        return _native.matcher_is_complete(self._handle)

    def is_done(self) -> bool:
        """Return whether the text must end here: nothing can be added, or an end token was accepted."""
        return _native.matcher_is_done(self._handle)

    def clone(self) -> Matcher:
        """Return an independent copy, which can be rolled back as far as this one."""
        return Matcher(_native.matcher_clone(self._handle))

    __copy__ = clone

    def __deepcopy__(self, memo: object) -> Matcher:
        return self.clone()


def fill_batch(
    matchers: Sequence[Matcher], masks: Masks, rows: Iterable[int] | None = None, *, threads: int = 0
) -> None:
    """Fill a row of masks for each matcher, on at most so many threads; 0 is one for each core.

    Matcher i fills masks[rows[i]], or by default masks[i]. Other rows stay as they are. If some matchers fail, the
    rest are filled all the same, and a BatchError has their errors.
    """
    indices = list(range(len(matchers)) if rows is None else map(operator.index, rows))
    if rows is not None and not len(matchers) == len(indices) == len(set(indices)):
        raise ValueError(f"each of the {len(matchers)} matchers needs a row of its own")
    if threads < 0:
        raise ValueError(f"threads is {threads}, and must not be negative")
    if not matchers:
        return
    if errors := _native.fill_batch([matcher._handle for matcher in matchers], masks, indices, threads):
        raise errors[0] if isinstance(errors.get(0), ForkError) else BatchError(errors)
