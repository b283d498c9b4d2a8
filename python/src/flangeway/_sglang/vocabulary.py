"""A vocabulary from any tokenizer that SGLang serves."""

import json
from collections.abc import Set
from typing import Any

from flangeway import Vocabulary

# SGLang puts this in the place of a piece that starts with a NUL.
_PLACEHOLDER = b"<|xg_special_token_"


def read_vocabulary(tokenizer: Any, end_tokens: Set[int], reserved: Set[int] = frozenset()) -> Vocabulary:
    """The reserved tokens become special, like those that the tokenizer marks."""
    # SGLang stops at each of these, so each must be allowed where the text is complete, and never as a part of it.
    ends = {*end_tokens, tokenizer.eos_token_id, *(getattr(tokenizer, "additional_stop_token_ids", None) or ())} - {
        None
    }
    if hasattr(tokenizer, "init_xgrammar") or not hasattr(tokenizer, "backend_tokenizer"):
        return _from_pieces(tokenizer, ends, reserved)
    file = json.loads(tokenizer.backend_tokenizer.to_str())
    for added in file["added_tokens"]:
        added["special"] |= added["id"] in reserved
    return Vocabulary.from_tokenizer_json(file, ends)


def _from_pieces(tokenizer: Any, ends: Set[int], reserved: Set[int]) -> Vocabulary:
    """A tokenizer without a tokenizer.json, such as Mistral's or Kimi's, gives its pieces only in XGrammar's form."""
    from xgrammar import TokenizerInfo

    if hasattr(tokenizer, "init_xgrammar"):
        info, _ = tokenizer.init_xgrammar()
    else:
        info = TokenizerInfo.from_huggingface(tokenizer, stop_token_ids=list(ends))
    if info is None:
        raise ValueError(f"Flangeway cannot read the tokens of a {type(tokenizer).__name__}")
    pieces = [b"" if piece.startswith(_PLACEHOLDER) else piece for piece in info.decoded_vocab]
    special = {*reserved, *getattr(tokenizer, "all_special_ids", ())}
    names = {pieces[token].decode(errors="backslashreplace"): token for token in special}
    return Vocabulary(pieces, {*ends, *info.stop_token_ids}, special_tokens=names)
