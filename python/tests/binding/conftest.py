import numpy as np
import pytest

from flangeway import Constraint, Vocabulary


class Bytes:
    """A vocabulary in which token t below 256 is the byte t, and ways to try grammars under it."""

    TRUE, QUOTE_COMMA, THINK, END = range(256, 260)

    def __init__(self):
        self.pieces = [*(bytes([byte]) for byte in range(256)), b"true", b'",', b"", b""]
        self.vocabulary = Vocabulary(self.pieces, end_tokens=[self.END], special_tokens={"<think>": self.THINK})

    def start(self, text="", **grammar):
        matcher = Constraint(self.vocabulary, **grammar).start()
        assert all(map(matcher.accept, text.encode()))
        return matcher

    def allows(self, text, **grammar):
        matcher = self.start(**grammar)
        return all(map(matcher.accept, text.encode())) and matcher.is_complete()

    def masks(self, *rows):
        return np.full((*rows, self.vocabulary.mask_words), -1, np.int32)

    def allowed(self, matcher):
        matcher.fill(row := self.masks())
        return self.tokens(row)

    @staticmethod
    def tokens(row):
        return np.flatnonzero(np.unpackbits(np.asarray(row).view(np.uint8), bitorder="little")).tolist()


@pytest.fixture(scope="session")
def b():
    return Bytes()
