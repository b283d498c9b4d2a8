"""Record XGrammar's verdicts on structural tags, for the differential test of package grammar.

    python scripts/record_structural_tags.py > grammar/testdata/xgrammar.jsonl

The texts are random walks under XGrammar's masks, and small changes to those. A line has a tag, perhaps the EBNF
that XGrammar prints for it, and the texts that XGrammar accepts and rejects, each as a list of tokens if the tag
names any. A larger number of walks may be given as an argument.
"""

import importlib
import json
import random
import re
import sys
from collections.abc import Iterator
from typing import Any

xgr = importlib.import_module("xgrammar")

Format = dict[str, Any]


def of(kind: str, **fields: Any) -> Format:
    return {"type": kind, **fields}


def const(value: str) -> Format:
    return of("const_string", value=value)


def tag(begin: Any, content: Format, end: Any) -> Format:
    return of("tag", begin=begin, content=content, end=end)


def token(spelling: str | int) -> Format:
    return of("token", token=spelling)


def record(required: list[str], **properties: Any) -> Format:
    return {"type": "object", "properties": properties, "required": required}


STRING, INTEGER, DIGITS = {"type": "string"}, {"type": "integer"}, of("regex", pattern="[0-9]{1,2}")
FLAT = record(["city"], city=STRING, days={**INTEGER, "minimum": 1, "maximum": 12}, unit={"enum": ["C", "F"]})
NESTED = record(
    ["at"],
    at=record(["x"], x=INTEGER, on={"type": "boolean"}),
    tags={"type": "array", "items": {"enum": ["a", "b"]}, "minItems": 1, "maxItems": 2},
    nil={"type": "null"},
)
CODED = record(["code"], code={**STRING, "pattern": "^[ab]{2}-[0-9]$"})
# XGrammar lets a declared key come again as an additional one, unless it is no identifier.
OPEN = {**record(["n-1"], **{"n-1": INTEGER}), "additionalProperties": {"type": "boolean"}}
STYLES = "json qwen_xml minimax_xml minimax_m3_xml deepseek_xml deepseek_v4_1_xml glm_xml cohere_xml kimi_k3_xml gemma"
MODELS = (
    "llama kimi kimi_k3 deepseek_r1 deepseek_v3_1 deepseek_v3_2 deepseek_v4 deepseek_v4_1 qwen_3 qwen_3_coder mimo "
    "harmony minimax minimax_m3 glm_4_7 gemma_4 cohere exaone"
)
COUNTS = [{"at_least_one": a, "stop_after_first": b} for a in (False, True) for b in (False, True)]


def text_formats() -> Iterator[Format]:
    tags = [
        tag("<f=a>", DIGITS, "</f>"),
        tag("<f=b>", of("any_text"), ["</f>", "!"]),
        tag("[g]", const("x"), ""),
    ]
    for count in COUNTS:
        yield of("triggered_tags", triggers=["<f=", "[g]"], tags=tags, excludes=["ab"], **count)
        yield of("tags_with_separator", tags=tags, separator=", ", **count)
    yield tag("<r>", of("triggered_tags", triggers=["<f="], tags=tags[:2]), "</r>")
    yield tag("```", of("any_text"), "```")
    yield tag("<r>", of("sequence", elements=[of("any_text", excludes=["-"]), const("-"), DIGITS]), "</r>")
    yield of(
        "sequence", elements=[of("any_text", max_chars=3, excludes=["ab"]), const("é"), of("any_text", max_tokens=0)]
    )
    yield of("or", elements=[of(kind, content=tag(kind[0], DIGITS, ";")) for kind in ("optional", "plus", "star")])
    for least, most in (0, 0), (2, 3), (2, -1):
        yield of("sequence", elements=[of("repeat", min=least, max=most, content=const("ab")), const("!")])
    for loop in False, True:
        yield of("dispatch", rules=[["aa", DIGITS], ["ba", const("!")], ["<x>", const("")]], loop=loop, excludes=["-a"])
    yield of("regex", pattern=r"^(a.|\d+)-[^a]?$")
    yield of("grammar", grammar='root ::= "(" root* ")"\n  | [ab] "-"{1,2}')
    yield of("grammar", grammar='start: "a" N ("-" N)*\nN: /[0-9]/', syntax="lark")
    yield of("qwen_xml_parameter", json_schema=FLAT)
    for style in "json", "qwen_xml", "gemma":
        yield of("json_schema", json_schema=FLAT, style=style, excludes=["ab", "F"])
        for spaces in 1, 2:
            yield of("json_schema", json_schema=NESTED, style=style, max_whitespace_cnt=spaces)


def styled_formats() -> Iterator[Format]:
    for style in STYLES.split():
        # XGrammar has no patterns or open objects in MiniMax M3's style.
        for schema in [FLAT, NESTED] if style == "minimax_m3_xml" else [FLAT, NESTED, CODED, OPEN]:
            yield of("json_schema", json_schema=schema, style=style)


def model_formats() -> Iterator[Format]:
    schemas = {"sun": record(["city"], city=STRING), "sum": record([], n=INTEGER)}
    tools = [{"type": "function", "function": {"name": name, "parameters": s}} for name, s in schemas.items()]
    for i, model in enumerate(MODELS.split()):
        choice, reasoning = ("auto", "required")[i % 2], ("enabled", "disabled", "auto")[i % 3]
        built = xgr.get_model_structural_tag(model, tools, choice, reasoning)
        yield built.model_dump(exclude_none=True)["format"]


TOKENS = ["<a>", "<b>", "</a>", "<", "a>", "x", "1", "x1", "\n"]


def token_formats() -> Iterator[Format]:
    tags = [tag(token("<a>"), DIGITS, token("</a>")), tag(token(1), of("any_tokens", exclude_tokens=["x"]), token(2))]
    for count in COUNTS:
        yield of("token_triggered_tags", trigger_tokens=[0, "<b>"], tags=tags, exclude_tokens=["x1"], **count)
    for loop in False, True:
        yield of("token_dispatch", rules=[["<a>", DIGITS], [1, token("x")]], loop=loop, exclude_tokens=[2])
    yield tag("<a>", of("plus", content=of("exclude_token", exclude_tokens=["x", 6])), token("</a>"))


def strings_in(value: Any) -> Iterator[str]:
    """Yield the texts of a tag that a reply might hold."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from strings_in(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key == "properties":
                yield from item
            if key not in ("type", "style", "pattern", "grammar", "syntax"):
                yield from strings_in(item)


def vocabulary_for(tag_json: Format, printed: str) -> list[str]:
    """Return the tag's texts, the halves and characters of those, and some fillers."""
    literals = re.findall(r'\[(?:[^]\\]|\\.)*]|"((?:[^"\\]|\\.)*)"', printed)
    whole = {*strings_in(tag_json), *(text.encode().decode("unicode_escape") for text in literals)}
    pieces = {piece for text in whole for piece in (text, text[: len(text) // 2], text[len(text) // 2 :], *text)}
    # JSON's escapes and spellings of numbers are left out: there XGrammar departs from the standard.
    return sorted(
        piece for piece in pieces | set('ab-12 \n"(),:[]{}') if piece not in ("", ".", "0") and "\\" not in piece
    )


class Judge:
    """XGrammar, with one tag and one vocabulary."""

    def __init__(self, tag_json: Format, pieces: list[str]) -> None:
        self.pieces, self.end = pieces, len(pieces)
        info = xgr.TokenizerInfo([*pieces, "<end>"], stop_token_ids=[self.end])
        self.compiled = xgr.GrammarCompiler(info, max_threads=1).compile_structural_tag(tag_json)
        self.mask = xgr.allocate_token_bitmask(1, self.end + 1)

    def accepts(self, tokens: list[int]) -> bool:
        matcher = xgr.GrammarMatcher(self.compiled)
        return all(matcher.accept_token(t) for t in [*tokens, self.end])

    def walk(self, rng: random.Random) -> list[int]:
        """Prefer long tokens, which are those that open and close things."""
        matcher, tokens = xgr.GrammarMatcher(self.compiled), list[int]()
        while len(tokens) < 50:
            matcher.fill_next_token_bitmask(self.mask)
            words = self.mask[0].tolist()
            allowed = [t for t in range(self.end) if words[t // 32] >> t % 32 & 1]
            if not allowed or matcher.is_completed() and rng.random() < 0.25:
                break
            weights = [0.2 if self.pieces[t].isspace() else len(self.pieces[t]) ** 1.5 for t in allowed]
            tokens += rng.choices(allowed, weights)
            matcher.accept_token(tokens[-1])
        return tokens

    def change(self, tokens: list[int], rng: random.Random) -> list[int]:
        at, to = sorted(rng.randint(0, len(tokens)) for _ in range(2))
        new = rng.choice([[], [rng.randrange(self.end)]])
        return rng.choice([tokens[:at] + new + tokens[at + rng.randint(0, 1) :], tokens[:to] + tokens[at:]])


def verdicts(format_json: Format, walks: int, *, by_token: bool = False, with_ebnf: bool = False) -> Format:
    tag_json, rng = {"type": "structural_tag", "format": format_json}, random.Random(1)
    pieces = TOKENS if by_token else vocabulary_for(tag_json, str(xgr.Grammar.from_structural_tag(tag_json)))
    judge = Judge(tag_json, pieces)
    tries = [judge.walk(rng) for _ in range(8 * walks)]
    complete = sorted({tuple(t) for t in tries if judge.accepts(t)}, key=lambda t: (len(t), t))
    # Short texts keep the file small, but the shortest of all hold little.
    kept = [list(t) for t in rng.sample(complete[: len(complete) * 2 // 3 + 1], min(walks, len(complete) * 2 // 3 + 1))]
    line: Format = {"tag": tag_json, "accept": [], "reject": []}
    for tokens in kept + [judge.change(t, rng) for t in kept for _ in range(2)]:
        text = tokens if by_token else "".join(pieces[t] for t in tokens)
        texts = line["accept" if judge.accepts(tokens) else "reject"]
        # By the standard 1e2 is an integer, which XGrammar does not know.
        if text not in texts and not re.search(r"\d[eE]\d", str(text)):
            texts.append(text)
    if by_token:
        line["vocabulary"] = pieces
    if with_ebnf:
        line["ebnf"] = str(judge.compiled.grammar if by_token else xgr.Grammar.from_structural_tag(tag_json))
    return line


def main() -> None:
    walks = int(sys.argv[1]) if sys.argv[1:] else 4
    lines = [verdicts(f, 2 * walks, with_ebnf=f["type"] != "json_schema") for f in text_formats()]
    lines += [verdicts(f, walks, with_ebnf=f["json_schema"] is FLAT and i < 8) for i, f in enumerate(styled_formats())]
    lines += [verdicts(f, walks) for f in model_formats()]
    lines += [verdicts(f, 3 * walks, by_token=True, with_ebnf=True) for f in token_formats()]
    for line in lines:
        print(json.dumps(line, ensure_ascii=False, separators=(",", ":")))


if __name__ == "__main__":
    main()
