"""The logits processor for vLLM under a scripted engine, which lays out its steps as vLLM 0.36 does."""

import importlib
import json
import random
import sys
from types import SimpleNamespace as Space
from unittest import mock

import numpy as np
import pytest
import torch
from transformers import AutoTokenizer

from flangeway import Constraint, Vocabulary

TOKENIZER = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
VOCABULARY = Vocabulary.from_transformers(TOKENIZER)
END, WIDTH, SLOTS = TOKENIZER.eos_token_id, len(TOKENIZER) + 64, 4
SCHEMA = {"type": "array", "items": {"enum": ["S", "M", "L"]}, "minItems": 3, "uniqueItems": True}


@pytest.fixture(scope="module")
def processor_class():
    modules = {
        "vllm.tokenizers": Space(cached_tokenizer_from_config=lambda config: TOKENIZER),
        "vllm.v1.worker.gpu.sample": Space(logits_processor=Space(LogitsProcessor=object)),
    }
    with mock.patch.dict(sys.modules, modules):
        return importlib.import_module("flangeway.vllm").LogitsProcessor


def params(grammar, **more):
    unset = dict.fromkeys(["structured_outputs", "min_tokens", "ignore_eos", "allowed_token_ids", "bad_words"])
    unset["thinking_token_budget"] = None
    return Space(**unset | more, extra_args=grammar and {"flangeway": grammar})


class Engine:
    def __init__(self, processor_class):
        self.states = Space(
            all_token_ids=Space(gpu=torch.zeros(SLOTS, 200, dtype=torch.int32)),
            prompt_len=Space(np=np.zeros(SLOTS, np.int32)),
            prefill_len=Space(np=np.zeros(SLOTS, np.int32)),
        )
        config = Space(model_config=Space(try_get_generation_config=lambda: {"eos_token_id": END}))
        self.processor = processor_class(config, self.states)
        self.texts = {}

    def add(self, slot, grammar, prompt, generated=()):
        self.states.prompt_len.np[slot], self.states.prefill_len.np[slot] = len(prompt), len(prompt) + len(generated)
        self.texts[slot] = [*prompt, *generated]
        assert self.processor.add_request(slot, params(grammar)) == bool(grammar)

    def step(self, drafts, unread=0):
        """Return the tokens that each row keeps. The last tokens of a prompt that comes in chunks are unread."""
        rows = []
        for slot, draft in drafts.items():
            text = self.texts[slot]
            self.states.all_token_ids.gpu[slot, : len(text)] = torch.tensor(text)
            rows += [(slot, len(text) - 1 - unread + i, token) for i, token in enumerate([text[-1 - unread], *draft])]
        slots, positions, inputs = torch.tensor(rows).T
        ctx = Space(
            idx_mapping_np=np.array([*drafts]), expanded_idx_mapping=slots.int(), pos=positions, input_ids=inputs
        )
        logits = self.processor.apply(torch.zeros(len(rows), WIDTH), ctx)
        return [row.isfinite().nonzero().flatten().tolist() for row in logits]


def naive(grammar, tokens):
    if grammar is None:
        return list(range(WIDTH))
    matcher = Constraint(VOCABULARY, **grammar).start()
    if not all(map(matcher.accept, tokens)):
        return [END]
    matcher.fill(row := np.zeros(VOCABULARY.mask_words, np.int32))
    return np.flatnonzero(np.unpackbits(row.view(np.uint8), bitorder="little")).tolist()


def test_slots_drafts_and_preemption(processor_class):
    engine, draw, prompt = Engine(processor_class), random.Random(1), [5, 6, 7]
    choices = [{"json_schema": SCHEMA, "compact": True}, {"regex": "[ab]{3}[0-9]{2}"}, None]
    grammars, finished = {}, 0
    for _ in range(60):
        for slot in range(SLOTS):
            if slot not in grammars:
                grammars[slot] = draw.choice(choices)
                engine.add(slot, grammars[slot], prompt)
            elif draw.random() < 0.1:  # it was preempted, and its text is read again
                engine.add(slot, grammars[slot], prompt, engine.texts[slot][len(prompt) :])
                assert engine.step({slot: []}, unread=1) == [naive(None, [])]
        drafts, wanted = {}, []
        for slot in draw.sample(range(SLOTS), 3):
            text, drafts[slot] = engine.texts[slot][len(prompt) :], []
            wanted.append(naive(grammars[slot], text))
            for _ in range(draw.randrange(4)):
                drafts[slot].append(draw.choice(wanted[-1] if draw.random() < 0.8 else [-1, 1000]))
                wanted.append(naive(grammars[slot], text + drafts[slot]))
        assert engine.step(drafts) == wanted
        for slot in drafts:
            for _ in range(draw.randrange(1, 3)):
                text = engine.texts[slot]
                text.append(draw.choice(naive(grammars[slot], text[len(prompt) :])))
            if text[-1] == END or len(text) > 30:
                finished += grammars.pop(slot) is not None
    assert finished > 10


def test_a_dead_end_ends_its_request_and_is_logged(processor_class, caplog):
    engine, [one, two] = Engine(processor_class), TOKENIZER.encode("12")
    engine.add(0, {"regex": r"1\x04"}, [5], [one])  # SmolLM2 cannot spell that byte
    engine.add(1, json.dumps({"regex": "12"}), [5], [one])
    assert engine.step({0: [], 1: []}) == [[END], [two]]
    assert "no token can continue" in caplog.text


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (params({"regex": "a[b-"}), "line 1, column 2"),
        (params({"lark": "start: <|im_start|>"}), "im_start"),
        (params({"regex": "a", "limits": {}}), "without limits"),
        (params({"regex": "a", "lark": "b"}), "exactly one"),
        (params({"regex": "a", "compcat": True}), "no option"),
        (params({"regex": "a", "MAX_ROLLBACK": 0}), "no option"),
        (params('{"json_schema": ' + "[" * 5000 + "]" * 5000 + "}"), "recursion"),
        (params({"regex": "a"}, thinking_token_budget=0), "reasoning_budget"),
        (params("[1]"), "must be an object"),
        (params("a+"), "must be an object"),
        (params({"regex": "a"}, min_tokens=5), "min_tokens"),
    ],
)
def test_what_is_refused_at_admission(processor_class, request_, words):
    processor_class.validate_params(params(None, min_tokens=5))
    with pytest.raises(ValueError, match=words):
        processor_class.validate_params(request_)
