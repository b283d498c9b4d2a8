"""The plug-in in a real server, through OpenAI's client."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import openai
import pydantic
import pytest
import requests

# SGLang's other backends refuse this, and a model that is left to itself does not meet it.
SIZES = {
    "type": "array",
    "items": {"type": "integer", "minimum": 10, "maximum": 99, "multipleOf": 13},
    "minItems": 3,
    "maxItems": 3,
    "uniqueItems": True,
}
ORDER = {"type": "object", "properties": {"sizes": SIZES}, "required": ["sizes"]}
TOOL = {"type": "function", "function": {"name": "order", "parameters": ORDER, "strict": True}}


def as_format(schema):
    return {"response_format": {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}}


def as_tag(format):
    return {"response_format": {"type": "structural_tag", "format": format}}


def is_sizes(text):
    return jsonschema.Draft202012Validator(SIZES).is_valid(json.loads(text))


def matches(pattern):
    return lambda text: re.fullmatch(pattern, text)


IN_A_TAG = {"type": "tag", "begin": "<s>", "content": {"type": "json_schema", "json_schema": SIZES}, "end": "</s>"}
LEGACY = {"structures": [{"begin": "<s>", "schema": SIZES, "end": "</s>"}], "triggers": ["<s>"], "at_least_one": True}

GOOD = [
    (as_format(SIZES), is_sizes),
    ({"extra_body": {"regex": r"(?=.*7)\d{4}é🦩"}}, matches(r"(?=.*7)\d{4}é🦩")),
    ({"extra_body": {"ebnf": 'root ::= sum "."\nsum ::= sum "+" [1-9] "=" | "1"'}}, matches(r"1(\+[1-9]=)*\.")),
    ({"extra_body": {"ebnf": f'start: "::=" %json {json.dumps(SIZES)}'}}, lambda text: is_sizes(text[3:])),
    (as_tag(IN_A_TAG), lambda text: is_sizes(matches("(?s)<s>(.*)</s>")(text)[1])),
]

BAD = [
    (as_format({"properties": {"a": {"minimum": []}}}), "#/properties/a/minimum"),
    (as_format({"type": "integer", "minimum": 2, "maximum": 1}), "nothing can match"),
    (as_format({"$ref": "other.json"}), "other.json"),
    (as_format({"x-flangeway": {"limits": {}}}), "no option"),
    ({"extra_body": {"regex": r"(a)\1"}}, "backreference"),
    ({"extra_body": {"regex": "a{1000000000000}"}}, "limit"),
    ({"extra_body": {"ebnf": "root ::= missing"}}, "missing"),
    ({"extra_body": {"ebnf": "start: absent"}}, "absent"),
    (as_tag({"type": "token", "token": "<|unknown|>"}), "<|unknown|>"),
]

# It compiles, and then leads to a byte that SmolLM2 has no token for.
DEAD_END = {"extra_body": {"regex": r"Here it comes: \x04"}}


@pytest.fixture(scope="module")
def client(url):
    return openai.OpenAI(base_url=url + "/v1", api_key="none", max_retries=0)


def ask(client, question="List three sizes.", **request):
    request = {"temperature": 0, "max_tokens": 80} | request
    return client.chat.completions.create(model="m", messages=[{"role": "user", "content": question}], **request)


@pytest.mark.parametrize(("request_", "is_valid"), GOOD)
def test_each_kind_of_grammar(client, request_, is_valid):
    for choice in ask(client, **request_, temperature=1, n=3).choices:
        assert choice.finish_reason == "stop" and is_valid(choice.message.content), choice.message.content
    chunks = ask(client, **request_, stream=True)
    assert is_valid("".join(chunk.choices[0].delta.content or "" for chunk in chunks if chunk.choices))


def test_the_older_structural_tag(client):
    answer = ask(client, response_format={"type": "structural_tag", **LEGACY}, max_tokens=40)
    assert is_sizes(re.match("(?s)<s>(.*?)</s>", answer.choices[0].message.content)[1])


def test_a_pydantic_model_is_answered_rightly(client):
    class Person(pydantic.BaseModel):
        name: str
        age: int

    messages = [{"role": "user", "content": "Maria Silva is 34 years old. Give her name and age as JSON."}]
    answer = client.chat.completions.parse(model="m", messages=messages, response_format=Person, temperature=0)
    assert answer.choices[0].message.parsed == Person(name="Maria Silva", age=34)


@pytest.mark.parametrize("choice", ["required", {"type": "function", "function": {"name": "order"}}])
def test_a_tool_call(client, choice):
    [call] = ask(client, tools=[TOOL], tool_choice=choice, parallel_tool_calls=False).choices[0].message.tool_calls
    assert call.function.name == "order"
    jsonschema.validate(json.loads(call.function.arguments), ORDER)


def test_the_grammar_starts_after_the_thought(client):
    thinking = {"chat_template_kwargs": {"enable_thinking": True}, "custom_params": {"thinking_budget": 12}}
    question = "Explain which multiples of 13 there are."
    message = ask(client, question, **as_format(SIZES), extra_body=thinking).choices[0].message
    assert re.search("[a-z]{4}", message.reasoning_content) and is_sizes(message.content)


def test_drafts_are_taken_only_as_far_as_the_grammar_allows(url, scheduler):
    # The prompt proposes a 3 at each third place, where the model too would write one.
    pattern = "(?:n=1;n=2;n=[4-9];){6}"
    request = {"text": "n=1;n=2;n=3;" * 6, "sampling_params": {"regex": pattern, "temperature": 0}}
    answer = requests.post(url + "/generate", json=request).json()
    assert re.fullmatch(pattern, answer["text"])
    if scheduler == "drafts":
        assert answer["meta_info"]["spec_verify_ct"] < answer["meta_info"]["completion_tokens"] / 2


@pytest.mark.parametrize(("request_", "words"), BAD)
def test_a_bad_grammar_is_a_400_with_our_message(client, request_, words):
    for _ in ("compiled", "cached"):
        with pytest.raises(openai.BadRequestError, match=re.escape(words)):
            ask(client, **request_)


def test_a_dead_end_ends_only_its_request(client):
    with pytest.raises(openai.InternalServerError, match="no token can continue"):
        ask(client, **DEAD_END)
    assert is_sizes(ask(client, **as_format(SIZES)).choices[0].message.content)


def test_an_end_token_within_a_grammar_is_no_success(client):
    with pytest.raises(openai.InternalServerError, match="at which the server stops"):
        ask(client, extra_body={"ebnf": 'root ::= "Hi" <|im_end|> "there"'})


def test_sampling_survives_a_grammar_that_ends_before_min_tokens(client):
    with pytest.raises(openai.InternalServerError, match="min_tokens"):
        ask(client, extra_body={"regex": "yes|no", "min_tokens": 8}, temperature=1)
    assert is_sizes(ask(client, **as_format(SIZES)).choices[0].message.content)


def test_good_bad_and_free_requests_at_once(client, url):
    def send(i):
        match i % 4:
            case 0:
                return bool(ask(client, f"Count to {i}.", max_tokens=10).choices[0].message.content)
            case 1:
                with pytest.raises(openai.APIStatusError):
                    ask(client, **(DEAD_END if i % 8 == 1 else BAD[i // 8 % len(BAD)][0]))
                return True
        request, is_valid = GOOD[i % len(GOOD)]
        return is_valid(ask(client, f"List {i} sizes.", **request, temperature=0.7).choices[0].message.content)

    with ThreadPoolExecutor(32) as pool:
        assert all(pool.map(send, range(64)))
    assert requests.get(url + "/health").ok
