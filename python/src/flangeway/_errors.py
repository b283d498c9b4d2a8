"""The exceptions for the statuses of flangeway.h."""


class Error(Exception):
    """The base of Flangeway's exceptions. A wrong argument is a plain TypeError or ValueError."""


class GrammarError(Error, ValueError):
    """A grammar is malformed, cannot be enforced, or allows nothing. The message names the place."""


class LimitError(Error, ValueError):
    """A grammar or a text has passed one of its Limits."""


class DeadEndError(Error, ValueError):
    """No token can continue the text, and it is not complete."""


class ForkError(Error, RuntimeError):
    """The process was forked after its parent had used Flangeway."""


class BatchError(Error, ValueError):
    """Some rows of a batch could not be filled. All the others were."""

    def __init__(self, errors: dict[int, Exception]) -> None:
        super().__init__(errors)
        self.errors = errors
        """What went wrong, by the index of the matcher."""

    def __str__(self) -> str:
        index, error = next(iter(self.errors.items()))
        return f"{len(self.errors)} of the matchers failed, first that at index {index}: {error}"


_BY_STATUS: dict[int, type[Exception]] = {
    1: ValueError,
    3: ValueError,
    4: GrammarError,
    5: LimitError,
    7: DeadEndError,
    8: ForkError,
}


def exception(status: int, message: bytes) -> Exception:
    """Return what the native module raises for a status."""
    return _BY_STATUS.get(status, Error)(message.decode(errors="replace"))
