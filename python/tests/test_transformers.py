"""The logits processor under generate, with SmolLM2-135M-Instruct."""

import json
import re
from pathlib import Path

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from flangeway import Constraint, DeadEndError, Vocabulary
from flangeway.transformers import LogitsProcessor

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
PERSON = {
    "type": "object",
    "properties": {"name": {"type": "string", "maxLength": 20}, "age": {"type": "integer", "maximum": 120}},
    "required": ["name", "age"],
}
TIDY = {"declared_order": True, "closed_objects": True, "plain_integers": True, "max_whitespace": 3}
PEOPLE = [
    "Maria Silva is 34. Give her name and age as JSON.",
    "Give the name and age as JSON. Tom Berg is 7 years old.",
]
PHONE = r"(0[1-9]|\+4[0-9]) [0-9]{2,4}é?"


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained(MODEL, padding_side="left")


@pytest.fixture(scope="module")
def model():
    return AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32).to(DEVICE)


@pytest.fixture(scope="module")
def vocabulary(model, tokenizer):
    return Vocabulary.from_transformers(tokenizer, model.generation_config.eos_token_id)


@pytest.fixture(scope="module")
def generate(model, tokenizer):
    def run(questions, processor, **settings):
        chats = [[{"role": "user", "content": question}] for question in questions]
        inputs = tokenizer.apply_chat_template(chats, add_generation_prompt=True, padding=True, return_tensors="pt")
        torch.manual_seed(1)
        settings = {"max_new_tokens": 50} | settings
        output = model.generate(**inputs.to(DEVICE), logits_processor=[processor], **settings)
        return tokenizer.batch_decode(output[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True)

    return run


class Naive:
    """The processor's twin, which keeps nothing but the prompt's length."""

    def __init__(self, constraint):
        self.constraint, self.start = constraint, None

    def __call__(self, input_ids, scores):
        self.start = self.start or input_ids.shape[1]
        ends, masked = self.constraint.vocabulary.end_tokens, torch.full_like(scores, -torch.inf)
        for row, tokens in enumerate(input_ids[:, self.start :].tolist()):
            matcher = self.constraint.start()
            if set(tokens) & set(ends) or not all(map(matcher.accept, tokens)):
                masked[row, ends[0]] = 0
            else:
                matcher.fill(mask := torch.zeros(self.constraint.vocabulary.mask_words, dtype=torch.int32))
                kept = (mask[:, None] >> torch.arange(32) & 1).flatten().nonzero().flatten()
                masked[row, kept] = scores[row, kept]
        return masked


def checked(constraint):
    """Return a processor that is held to its twin at each step."""
    processor, twin = LogitsProcessor(constraint), Naive(constraint)

    def both(input_ids, scores):
        masked = processor(input_ids, scores)
        assert torch.equal(masked, twin(input_ids, scores))
        return masked

    return both


def test_a_batch_is_answered_rightly(generate, vocabulary):
    texts = generate(PEOPLE, checked(Constraint(vocabulary, json_schema=PERSON, **TIDY)))
    assert list(map(json.loads, texts)) == [{"name": "Maria Silva", "age": 34}, {"name": "Tom Berg", "age": 7}]


def test_the_manuals_example(capsys):
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    exec(re.search("(?s)## transformers\n\n```python\n(.*?)```", page)[1], {})
    assert json.loads(capsys.readouterr().out) == {"name": "Maria Silva", "age": 34}


@pytest.mark.parametrize(
    "settings",
    [
        {"do_sample": True, "temperature": 1.5, "top_k": 5, "num_return_sequences": 3},
        {"do_sample": True, "num_return_sequences": 3, "pad_token_id": 0},
        {"num_beams": 4, "num_return_sequences": 3},
        {"num_beams": 3, "num_return_sequences": 3, "do_sample": True},
    ],
)
def test_sampling_and_beams(generate, vocabulary, settings):
    texts = generate(["A phone number?", "Ring me on"], checked(Constraint(vocabulary, regex=PHONE)), **settings)
    assert len(texts) == 6 and len(set(texts)) > 2
    assert all(re.fullmatch(PHONE, text) for text in texts), texts


def test_more_beams_than_ways(generate, vocabulary):
    assert generate(["Count."], checked(Constraint(vocabulary, regex="123")), num_beams=5) == ["123"]


@pytest.mark.parametrize("drafts", ["prompt_lookup_num_tokens", "assistant_model"])
def test_drafts_change_nothing(generate, model, vocabulary, drafts):
    constraint = Constraint(vocabulary, json_schema=PERSON, **TIDY)
    question = ['Like {"name": "Al", "age": 300, "x": 1}. ' + PEOPLE[0]]
    if drafts == "assistant_model":
        drafter = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32, num_hidden_layers=26).to(DEVICE)
    else:
        drafter = 4
    assert generate(question, checked(constraint), **{drafts: drafter}) == generate(question, checked(constraint))


def test_a_constraint_for_each_prompt(generate, vocabulary):
    processor = LogitsProcessor([Constraint(vocabulary, regex="[0-9]"), None, Constraint(vocabulary, regex="[A-C]")])
    texts = generate(["Hello."] * 3, processor, num_beams=2, num_return_sequences=2, max_new_tokens=4)
    assert re.fullmatch(r"\d\|\d\|Hello[^|]+\|[^|]{4,}\|[A-C]\|[A-C]", "|".join(texts)), texts
    with pytest.raises(ValueError, match="3 constraints for 2 sequences"):
        generate(["Hello."] * 2, processor)


def test_a_processor_can_be_used_again(generate, vocabulary):
    processor = LogitsProcessor(Constraint(vocabulary, regex=PHONE))
    for questions in (["A number?"], ["A number?"], ["Your number?"], ["A number? " * 5], ["One?", "Two?"]):
        assert all(re.fullmatch(PHONE, text) for text in generate(questions, processor))


def test_a_new_prompt_may_start_with_the_last(model, tokenizer, vocabulary):
    processor, pattern = LogitsProcessor(Constraint(vocabulary, regex="[0-9]{3}-[0-9]{4}")), "[0-9]{3}-[0-9]{4}"
    for prompt in ("Call me", "Call me at", "Call me at home or", "Call me"):
        inputs = tokenizer(prompt, return_tensors="pt").to(DEVICE)
        output = model.generate(**inputs, logits_processor=[processor], max_new_tokens=20)
        assert re.fullmatch(prompt + pattern, tokenizer.decode(output[0], skip_special_tokens=True))


@pytest.mark.parametrize("settings", [{"stop_strings": ["s"]}, {"no_repeat_ngram_size": 3}])
def test_sampling_goes_on_beside_a_row_that_is_padded(generate, tokenizer, vocabulary, settings):
    processor = LogitsProcessor([Constraint(vocabulary, regex=pattern) for pattern in ("yes!?", "[0-9a-r]{24}")])
    first, second = generate(["Well?", "Go."], processor, do_sample=True, tokenizer=tokenizer, **settings)
    assert first.startswith("yes") and len(second) == 24


def test_a_beam_without_a_way_on_is_dropped(generate, vocabulary):
    constraint = Constraint(vocabulary, regex="1|2[0-9]{4}")
    with pytest.raises(DeadEndError, match="num_beams"):
        generate(["Count."], LogitsProcessor(constraint), num_beams=2, min_new_tokens=3)
    assert len(generate(["Count."], LogitsProcessor(constraint, num_beams=2), num_beams=2, min_new_tokens=3)[0]) == 5


def test_no_way_on_is_an_error_and_not_an_invalid_text(generate, vocabulary):
    with pytest.raises(DeadEndError, match="min_new_tokens"):
        generate(["Count."], LogitsProcessor(Constraint(vocabulary, regex="123")), min_new_tokens=9)
    with pytest.raises(DeadEndError, match="no token can continue"):
        generate(["Count."], LogitsProcessor(Constraint(vocabulary, regex=r"1\x04")))  # it cannot spell that byte


@pytest.mark.parametrize(("width", "kept"), [(2, [1]), (4, [1, 2]), (70, [1, 2])])
def test_more_logits_than_tokens_or_fewer(width, kept):
    processor = LogitsProcessor(Constraint(Vocabulary([b"a", b"b", b"c", b""], [3]), regex="[bc]"))
    scores = torch.zeros(1, width, dtype=torch.bfloat16, device=DEVICE)
    assert processor(torch.tensor([[0]]), scores)[0].isfinite().nonzero().flatten().tolist() == kept
    assert scores.isfinite().all()
