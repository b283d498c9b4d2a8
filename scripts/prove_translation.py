"""Give XGrammar and llguidance what vLLM and SGLang would be sent, and count the texts that they take.

`make prove-servers` feeds it one trial a line. It fails if a server or an engine refuses a grammar,
or an engine refuses a valid text. The servers' checks are their own code, read from their wheels.
"""

import ast
import json
import re
import subprocess
import sys
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llguidance
import xgrammar

SERVERS = {"sglang": "1.0.1", "vllm": "0.36.0"}

Accepts = Callable[[str], bool]


def definitions(server: str, file: str, names: str) -> dict[str, Any]:
    """Run the functions, classes and constants of a server's file whose names match, and none of its imports."""
    folder = Path(sys.prefix) / "server-wheels"
    wheel = f"{server}-{SERVERS[server]}-*.whl"
    if not any(folder.glob(wheel)):
        download = [str(Path(sys.base_prefix) / "bin/python3"), "-m", "pip", "download", "--quiet", "--no-deps"]
        subprocess.run(
            [*download, "--only-binary=:all:", f"--dest={folder}", f"{server}=={SERVERS[server]}"], check=True
        )
    with zipfile.ZipFile(next(folder.glob(wheel))) as archive:
        statements = ast.parse(archive.read(f"{server}/{file}")).body
    sources = [ast.unparse(statement) for statement in statements]
    wanted = [source for source in sources if re.match(rf"(def |class )?({names})\b(\(|:| =)", source)]
    scope: dict[str, Any] = {"re": re, "VLLMValidationError": ValueError}
    exec("\n".join(["from __future__ import annotations", *wanted]), scope)
    return scope


class Checks:
    """What the servers refuse before an engine sees it."""

    def __init__(self) -> None:
        self.sglang = definitions("sglang", "srt/constrained/json_schema_validation.py", r"\w+")
        folder = "v1/structured_output/"
        names = r"STRING_SUPPORTED_FORMATS|_has_\w+|_schema_types|has_xgrammar_\w+"
        self.vllm = definitions("vllm", folder + "backend_xgrammar.py", names)
        self.vllm |= definitions("vllm", folder + "utils.py", "grammar_is_likely_lark")
        self.vllm |= definitions("vllm", "sampling_params.py", r"\w*_NESTING|\w*_json_nesting")

    def of_sglang(self, kind: str, text: str) -> None:
        if kind == "schema":
            self.sglang["validate_xgrammar_json_schema"](json.loads(text))

    def of_vllm(self, kind: str, text: str) -> None:
        if kind == "schema":
            self.vllm["check_json_nesting"](json.loads(text))
            if self.vllm["has_xgrammar_unsupported_json_features"](json.loads(text)):
                raise ValueError("it has features that XGrammar lacks")
        elif kind == "rules" and self.vllm["grammar_is_likely_lark"](text):
            raise ValueError("it is taken for Lark")
        elif kind == "regexp" and "\0" in text:
            raise ValueError("it has a NUL")


COMPILER = xgrammar.GrammarCompiler(xgrammar.TokenizerInfo([]), max_threads=1, cache_enabled=False)
BYTES = llguidance.LLTokenizer("byte")


def compile_xgrammar(kind: str, text: str) -> Accepts:
    compilers = {"schema": COMPILER.compile_json_schema, "regexp": COMPILER.compile_regex}
    compiled = compilers.get(kind, COMPILER.compile_grammar)(text)

    def accepts(candidate: str) -> bool:
        matcher = xgrammar.GrammarMatcher(compiled, terminate_without_stop_token=True)
        return bool(matcher.accept_string(candidate) and matcher.is_terminated())

    return accepts


def compile_llguidance(kind: str, text: str) -> Accepts:
    source = llguidance.grammar_from({"schema": "json_schema", "regexp": "regex", "rules": "ebnf"}[kind], text)
    start = llguidance.LLMatcher(BYTES, source, log_level=0)
    if start.is_error():
        raise ValueError(start.get_error())

    def accepts(candidate: str) -> bool:
        if kind == "schema":
            candidate = candidate.replace("\x7f", r"\u007f")  # its one spelling of DEL
        matcher, tokens = start.deep_copy(), list(candidate.encode(errors="surrogatepass"))
        return bool(matcher.try_consume_tokens(tokens) == len(tokens) and matcher.is_accepting())

    return accepts


TYPES = {type(None): "null", bool: "boolean", int: "integer", float: "number", str: "string", list: "array"}


class Speller:
    """Spells a value as both engines want it: with its keys in the order of the alternative that it matches."""

    def __init__(self, schema: dict[str, Any]) -> None:
        self.root = schema

    def spell(self, text: str) -> str:
        value = json.loads(text, parse_float=lambda s: int(float(s)) if float(s).is_integer() else float(s))
        return json.dumps(self.arrange(value, self.root), ensure_ascii=False, separators=(",", ":"))

    def alternatives(self, schema: Any) -> list[dict[str, Any]]:
        if isinstance(schema, bool):
            return [{}] if schema else []
        if "$ref" in schema:
            return self.alternatives(self.root["$defs"][schema["$ref"].removeprefix("#/$defs/")])
        return [a for branch in schema["anyOf"] for a in self.alternatives(branch)] if "anyOf" in schema else [schema]

    def arrange(self, value: Any, schema: Any) -> Any:
        if not isinstance(value, dict | list):
            return value
        alternatives = self.alternatives(schema)
        if len(alternatives) != 1:
            alternatives = [a for a in alternatives if self.fits(value, a)] or [{}]
        parts = {key: self.arrange(value[key], part) for key, part in parts_of(value, alternatives[0]).items()}
        return parts if isinstance(value, dict) else list(parts.values())

    def fits(self, value: Any, s: dict[str, Any]) -> bool:
        name = TYPES.get(type(value), "object")
        types = s.get("type", name)
        if name not in types and not (name == "integer" and "number" in types) or value not in s.get("enum", [value]):
            return False
        if name in ("integer", "number"):
            return bool(s.get("minimum", value) <= value <= s.get("maximum", value))
        if name in ("null", "boolean"):
            return True
        size = {"string": "Length", "array": "Items", "object": "Properties"}[name]
        if not s.get("min" + size, 0) <= len(value) <= s.get("max" + size, len(value)):
            return False
        if name == "string":
            pattern = re.sub(r"\\u\{(\w+)\}", lambda digits: chr(int(digits[1], 16)), s.get("pattern", ""))
            return re.match(pattern, value) is not None
        return (name == "array" or all(key in value for key in s.get("required", []))) and all(
            any(self.fits(value[key], a) for a in self.alternatives(part)) for key, part in parts_of(value, s).items()
        )


def parts_of(value: Any, schema: dict[str, Any]) -> dict[Any, Any]:
    """The subschema of each member or item, in the engines' order."""
    if isinstance(value, list):
        prefix = schema.get("prefixItems", [])
        return {i: prefix[i] if i < len(prefix) else schema.get("items", True) for i in range(len(value))}
    known = {key: part for key, part in schema.get("properties", {}).items() if key in value}
    other = next(iter(schema.get("patternProperties", {}).values()), schema.get("additionalProperties", True))
    return known | {key: other for key in value if key not in known}


def try_out(trial: dict[str, Any], checks: Checks, counts: Counter[str]) -> list[str]:
    """Count one trial, and return its faults."""
    kind, text, faults = trial["kind"], trial["text"], []
    counts["grammars"] += 1
    if not kind:
        counts["grammars that we refuse"] += 1
        return []
    spell = Speller(json.loads(text)).spell if kind == "schema" else str
    texts = {label: [spell(t) for t in trial[label] or []] for label in ("valid", "refused", "invalid")}
    for label, description in LABELS.items():
        counts[description] += len(texts[label])
    steps: dict[str, Callable[[str, str], Accepts | None]] = {
        "SGLang": checks.of_sglang,
        "vLLM": checks.of_vllm,
        "XGrammar": compile_xgrammar,
        "llguidance": compile_llguidance,
    }
    for name, step in steps.items():
        try:
            accepts = step(kind, text)
        except (ValueError, RuntimeError) as error:
            faults.append(f"{name} refuses it: {str(error)[:300]}")
            continue
        counts[f"grammars that {name} takes"] += 1
        if accepts is None:
            continue
        for label, description in LABELS.items():
            lost = [t for t in texts[label] if not accepts(t)]
            counts[f"{description} that {name} takes"] += len(texts[label]) - len(lost)
            if label == "valid" and lost:
                faults.append(f"{name} refuses {len(lost)} valid texts, such as {lost[0][:200]!r}")
    return faults


LABELS = {"valid": "valid texts", "refused": "valid texts (but not to us)", "invalid": "invalid texts"}


def main() -> None:
    checks, faults = Checks(), 0
    parts: dict[str, Counter[str]] = defaultdict(Counter)
    for line in sys.stdin:
        trial = json.loads(line)
        for fault in try_out(trial, checks, parts[trial["part"]]):
            print(f"{trial['part']}: {trial['name']!r}: {fault}", flush=True)
            faults += 1
    for part, counts in parts.items():
        print(f"\n{part}")
        for what, count in sorted(counts.items()):
            if count:
                print(f"{count:10,}  {what}")
    sys.exit(f"{faults} faults" if faults else 0)


if __name__ == "__main__":
    main()
