"""Compare SGLang's grammar backends on a sample of MaskBench. make bench-sglang runs this.

    bench_sglang.py MASKBENCH_FOLDER SCHEMAS

SmolLM2-135M could not write for most schemas by itself, so it is asked to repeat an instance: for each schema a
valid one and, where there is one, an invalid one, which tempts it to break the schema. Only short instances are
taken. Python's jsonschema judges the answers. The times are taken in the server, by sglang_timer.py.
"""

import json
import os
import re
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from itertools import islice, repeat
from pathlib import Path

import jsonschema
import openai
import referencing

import maskbench
import sglang_server
import sglang_timer

BACKENDS = ["flangeway", "xgrammar", "llguidance"]
OUTCOMES = ["Refused", "Failed", "Cut off", "Invalid", "Not judged", "Valid"]
LONGEST_INSTANCE, MAX_TOKENS, AT_ONCE = 300, 256, 16


def judge(schema_text: str, answer: str) -> str:
    schema = json.loads(schema_text, parse_float=Decimal)  # so that multipleOf is exact
    try:
        value = json.loads(answer, parse_float=Decimal)
    except ValueError:
        return "Invalid"
    draft = jsonschema.validators.validator_for(schema, jsonschema.Draft202012Validator)
    formats = jsonschema.Draft202012Validator.FORMAT_CHECKER
    try:
        is_valid = draft(schema, format_checker=formats, registry=referencing.Registry()).is_valid(value)
    except (re.error, referencing.exceptions.Unresolvable):  # the validator cannot read the schema
        return "Not judged"
    return "Valid" if is_valid else "Invalid"


def ask(client: openai.OpenAI, request: tuple[maskbench.Case, str]) -> tuple[str, int]:
    """Return how a request ends, and how many tokens it has generated."""
    case, instance = request
    try:
        answer = client.chat.completions.create(
            model="m",
            messages=[{"role": "user", "content": f"Repeat this JSON exactly:\n{instance}"}],
            response_format={"type": "json_schema", "json_schema": {"name": "a", "schema": json.loads(case.schema)}},
            temperature=0,
            max_tokens=MAX_TOKENS,
        )
    except openai.APIStatusError as error:
        print(case.name, str(error)[:200], file=sys.stderr)
        return "Refused" if error.status_code == 400 else "Failed", 0
    [choice] = answer.choices
    outcome = "Cut off" if choice.finish_reason == "length" else judge(case.schema, choice.message.content or "")
    if outcome == "Invalid":
        print(case.name, "is not met by", repr(choice.message.content), file=sys.stderr)
    return outcome, answer.usage.completion_tokens


def install_timer(site: Path) -> None:
    """SGLang finds a plug-in only as the entry point of a distribution."""
    (info := site / "sglang_timer-0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: sglang_timer\nVersion: 0\n")
    (info / "entry_points.txt").write_text("[sglang.srt.plugins]\ntimer = sglang_timer:register\n")
    os.environ["PYTHONPATH"] += os.pathsep + os.pathsep.join([str(site), str(Path(__file__).parent.resolve())])


def measure(backend: str, requests: list[tuple[maskbench.Case, str]], log: Path) -> str:
    """Return the backend's row of the table."""
    print(f"{backend} gets {len(requests)} requests", file=sys.stderr)
    os.environ[sglang_timer.LOG] = str(log)
    flags = "--grammar-backend", backend, "--disable-overlap-schedule"  # so that the model never runs on our clock
    with sglang_server.serve("135M", *flags) as url, ThreadPoolExecutor(AT_ONCE) as pool:
        client = openai.OpenAI(base_url=url + "/v1", api_key="none", max_retries=0)
        ask(client, (maskbench.Case("warm-up", '{"const": 1}', [], []), "1"))
        log.write_text("")
        outcomes, tokens = zip(*pool.map(ask, repeat(client), requests), strict=True)
    seconds = defaultdict(list)
    for part, time in map(str.split, log.read_text().splitlines()):
        seconds[part].append(float(time))
    compiling, stepping = sum(seconds["compile"]), sum(seconds["fill"] + seconds["accept"])
    times = f"{compiling / len(seconds['compile']) * 1e3:.1f} | {stepping / sum(tokens) * 1e6:.0f}"
    counts = " | ".join(str(Counter(outcomes)[outcome]) for outcome in OUTCOMES)
    return f"| {backend} | {counts} | {sum(tokens)} | {times} | {compiling + stepping:.1f} |"


def main() -> None:
    def short(texts: list[str]) -> list[str]:
        return [text for text in texts if len(text) <= LONGEST_INSTANCE][:1]

    cases = list(islice((case for case in maskbench.shuffled(sys.argv[1]) if short(case.valid)), int(sys.argv[2])))
    requests = [(case, text) for case in cases for text in short(case.valid) + short(case.invalid)]
    with tempfile.TemporaryDirectory() as folder:
        install_timer(Path(folder))
        rows = [measure(backend, requests, Path(folder, backend)) for backend in BACKENDS]
    header = ["", *OUTCOMES, "Tokens", "Compiling, ms", "A token, µs", "In all, s"]
    print(f"\n{len(requests)} requests under {len(cases)} schemas, {AT_ONCE} at a time.\n")
    print("| " + " | ".join(header) + " |", "| --- |" + " ---: |" * (len(header) - 1), *rows, sep="\n")


if __name__ == "__main__":
    main()
