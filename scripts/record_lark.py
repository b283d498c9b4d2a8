"""Record which short texts llguidance and Lark accept under random grammars, for grammar/lark_peers_test.go.

It needs the packages llguidance and lark, and writes grammar/testdata/lark-verdicts.jsonl to its output.
"""

import itertools
import json
import random
from collections.abc import Callable, Iterator

import lark
import llguidance

LONGEST = 5
Judge = Callable[[str], bool]


class Bytes:
    """A tokenizer with one token for each byte."""

    eos_token_id = 256
    bos_token_id = None
    tokens = [bytes([b]) for b in range(256)] + [b"<end>"]
    special_token_ids = [256]

    def __call__(self, text: str | bytes) -> list[int]:
        return list(text.encode() if isinstance(text, str) else text)


TOKENIZER = llguidance.LLTokenizer(llguidance.TokenizerWrapper(Bytes()))


def by_llguidance(source: str) -> Judge:
    start = llguidance.LLMatcher(TOKENIZER, source, log_level=0)
    if start.is_error():
        raise ValueError(start.get_error())

    def accepts(text: str) -> bool:
        matcher = start.deep_copy()
        return all(matcher.consume_token(b) for b in text.encode()) and bool(matcher.is_accepting())

    return accepts


def by_lark(source: str) -> Judge:
    parser = lark.Lark(source)

    def accepts(text: str) -> bool:
        try:
            parser.parse(text)
        except lark.UnexpectedInput:
            return False
        return True

    return accepts


def words(r: random.Random) -> str:
    def word() -> str:
        return r.choice(['"a"', '"ba"', '"1"', "/[ab]+/", "/[ab][ab1]*/", "/1+/", "/b{1,2}/", "/a+1?/"])

    return f'start: x {word()} | {word()} x\nx: {word()} {word()}{r.choice("?*")}\n%ignore " "'


def terminal(r: random.Random, depth: int) -> str:
    if depth == 0:
        return r.choice(['"a"', '"ab"', "/[ab]*/", "/b+/", "/[ab]{2}/", '%regex {"substring_chars": "abba"}'])
    a, b = terminal(r, depth - 1), terminal(r, depth - 1)
    return r.choice([f"({a} {b})", f"({a} | {b})", f"(/[ab]*/ & ~{a})", f"(({a} | {b}) & ~/a*/)", f"({a}+)"])


def operators(r: random.Random) -> str:
    return f'start: "!" T "!"\nT: "a" | {terminal(r, 3)}'


def attributes(r: random.Random) -> str:
    body, end = r.choice(["/.*/", "/[ab]+/", "/a*b?/"]), r.choice(['"!"', '"b!"', "/a!|!!/"])
    rule = r.choice([f"x[lazy]: {body} {end}", f"x[suffix={end}]: {body}", f"x[stop={end}]: {body}"])
    return "start: x " + r.choice(["", '"a"', "x", "/[ab]+/", '"!"']) + "\n" + rule


def rivals(r: random.Random) -> str:
    start = r.choice(["call* T", "calls T", "call? (T | y)", "(call | y)+ T", 'T | call "a"', '"a" (call | T)'])
    x, y = r.sample(['"!"', '"a!"', '"bb"', "/[ab]!/"], 2)
    calls = 'call: x "b"\ncalls: calls call | ""'
    return f"start: {start}\n{calls}\nx[lazy]: T {x}\ny[suffix={y}]: T\nT: /.*/"


def parameters(r: random.Random) -> str:
    operations = ["_", "2", "set_bit(0)", "clear_bit(1)", "incr([0:2])", "decr([0:2])", "incr([1:3])", "bit_and(0x5)"]
    conditions = ["true", "bit_clear(0)", "lt([0:2], 3)", "not(is_ones([1:3]))", "bit_count_le(_, 1)", "ne(_, 2)"]
    ways = [f'"{c}" x::{r.choice(operations)} %if {r.choice(conditions)}' for c in "ab!"]
    return f'start: "a" x::{r.randrange(2)}\nx::_: {" | ".join(ways)} | "" %if {r.choice(conditions[2:])}'


def lookarounds(r: random.Random) -> str:
    def one() -> str:
        behind = r.choice(["", "", "", "(?<!a)", "(?<=[b!])", "(?<!ab)", r"\b"])
        ahead = r.choice(["", "", "", "(?!a)", "(?=[b!])", "(?!b*!)", r"\b"])
        return f"/{behind}{r.choice(['a', '[ab]', '.', '..', '!.*?!', '(?!ab)..'])}{ahead}/"

    return f'start: "b" | some{{x}} {one()}?\nsome{{t}}: t~1..3\nx: {one()} | {one()} {one()}*'


FAMILIES = [
    (words, "ab1 ", [by_llguidance, by_lark]),
    (operators, "ab!", [by_llguidance]),
    (attributes, "ab!", [by_llguidance]),
    (parameters, "ab!", [by_llguidance]),
    (lookarounds, "ab!", [by_lark]),
    (rivals, "ab!", [by_llguidance]),
]


def texts(alphabet: str) -> Iterator[str]:
    for length in range(LONGEST + 1):
        yield from map("".join, itertools.product(alphabet, repeat=length))


def main() -> None:
    r = random.Random(1)
    for family, alphabet, peers in FAMILIES:
        for _ in range(24):
            source = family(r)
            try:
                judges = [peer(source) for peer in peers]
            except ValueError:  # llguidance fails an assertion on some parametric rules
                continue
            # One bit for each text, the first text's the lowest.
            verdicts = [f"{sum(judge(text) << i for i, text in enumerate(texts(alphabet))):x}" for judge in judges]
            print(json.dumps({"grammar": source, "alphabet": alphabet, "longest": LONGEST, "verdicts": verdicts}))


if __name__ == "__main__":
    main()
