"""The logits processor in a real vLLM, through OpenAI's client. Triton interprets the sampler, so texts are short."""

import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openai
import pytest
import requests

SCRIPTS = Path(__file__).parents[2] / "scripts"
sys.path.append(str(SCRIPTS))

import local_server  # noqa: E402

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
DRAFTS = {"method": "ngram_gpu", "num_speculative_tokens": 4, "prompt_lookup_min": 1}
# Each one's flags, and the counter which shows that they had their effect.
ENGINES = {
    "short of room": (["--max-num-batched-tokens", "32", "--num-gpu-blocks-override", "6"], "num_preemptions"),
    "with drafts": (["--speculative-config", json.dumps(DRAFTS)], "spec_decode_num_accepted_tokens"),
}

SIZES = {"type": "array", "items": {"enum": [13, 26, 39]}, "minItems": 3, "uniqueItems": True}
LINES = r"(?:n=1;n=2;n=[4-9];){2}"  # the prompts propose a 3 at each third place
CASES = [
    ({"regex": LINES}, lambda text: re.fullmatch(LINES, text)),
    ({"json_schema": SIZES, "compact": True}, lambda text: sorted(json.loads(text)) == [13, 26, 39]),
    ({"lark": 'start: "é" /[0-9]{3}/'}, lambda text: re.fullmatch("é[0-9]{3}", text)),
    (None, bool),
]


@pytest.fixture(scope="module", params=ENGINES)
def server(request):
    flags, counter = ENGINES[request.param]
    port = local_server.free_port()
    command = [SCRIPTS / "serve_vllm.sh", sys.executable, MODEL, port, "--max-model-len", "128", *flags]
    with local_server.running([*command, "--logits-processors", "flangeway.vllm:LogitsProcessor"], port) as url:
        yield url, counter


@pytest.fixture(scope="module")
def complete(server):
    url, _ = server
    client = openai.OpenAI(base_url=url + "/v1", api_key="none", max_retries=0)

    def complete(grammar, prompt="Hello", temperature=0, **body):
        body |= {"vllm_xargs": {"flangeway": json.dumps(grammar)}} if grammar else {"ignore_eos": True}
        settings = {"max_tokens": 30, "temperature": temperature, "extra_body": body}
        [answer] = client.completions.create(model="m", prompt=prompt, **settings).choices
        assert answer.finish_reason == ("stop" if grammar else "length"), answer.text
        return answer.text

    return complete


def test_a_batch_of_different_grammars(server, complete):
    def send(i):
        grammar, is_valid = CASES[i % len(CASES)]
        text = complete(grammar, f"{i}: " + "n=1;n=2;n=3;" * (2 + i % 2), temperature=i // len(CASES))
        assert is_valid(text), text

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(send, range(8)))
    url, counter = server
    assert float(re.search(rf"(?m)^vllm:{counter}_total\S* (\S+)", requests.get(url + "/metrics").text)[1]) > 0


def test_a_schema_is_answered_rightly(complete):
    fields = {"name": {"type": "string"}, "age": {"type": "integer"}}
    person = {"type": "object", "properties": fields, "required": ["name", "age"]}
    answer = complete({"json_schema": person}, "Maria Silva is 34. Her name and age as JSON:\n")
    assert json.loads(answer) == {"name": "Maria Silva", "age": 34}


def test_the_grammar_starts_after_the_thought(complete):
    answer = complete({"regex": "[0-9]{2}", "reasoning_end": "</think>", "reasoning_budget": 4})
    assert re.fullmatch("(?s).+</think>[0-9]{2}", answer)


@pytest.mark.parametrize(("body", "words"), [({}, "#/minimum"), ({"min_tokens": 3}, "min_tokens")])
def test_a_bad_request_is_a_400_with_our_message(complete, body, words):
    with pytest.raises(openai.BadRequestError, match=words):
        complete({"json_schema": {"minimum": []}}, **body)


def test_a_dead_end_ends_only_its_request(complete):
    assert complete({"regex": r"12\x04"}) == "12"  # SmolLM2 cannot spell that byte
    assert complete({"regex": "ok"}) == "ok"
