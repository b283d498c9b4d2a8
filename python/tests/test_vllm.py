"""The logits processor in a real vLLM, on a GPU. The weights are random, so only the masks make a text valid."""

import json
import os
import re

import pytest

os.environ |= {"VLLM_HOST_IP": "127.0.0.1", "VLLM_NO_USAGE_STATS": "1", "VLLM_WORKER_MULTIPROC_METHOD": "spawn"}

from vllm import LLM, SamplingParams  # noqa: E402

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SIZES = {"type": "array", "items": {"enum": [13, 26, 39]}, "minItems": 3, "uniqueItems": True}
LINES = r"(?:n=[1-3];){30}"
CASES = [
    ({"json_schema": SIZES, "compact": True}, lambda text: sorted(json.loads(text)) == [13, 26, 39]),
    (json.dumps({"regex": LINES}), lambda text: re.fullmatch(LINES, text)),
    ({"lark": 'start: "é" /[0-9]{3}/'}, lambda text: re.fullmatch("é[0-9]{3}", text)),
    (None, lambda text: len(text) > 200),
]
ENGINES = {
    "plain": {},
    "short of room": {"max_num_batched_tokens": 64, "num_gpu_blocks_override": 48},  # it chunks prompts, and preempts
    "with drafts": {"speculative_config": {"method": "ngram_gpu", "num_speculative_tokens": 4, "prompt_lookup_min": 1}},
}


@pytest.fixture(scope="module", params=ENGINES)
def llm(request):
    llm = LLM(
        MODEL,
        load_format="dummy",
        logits_processors=["flangeway.vllm:LogitsProcessor"],
        enforce_eager=True,
        max_model_len=512,
        max_num_seqs=16,
        gpu_memory_utilization=0.1,
        disable_log_stats=False,
        **ENGINES[request.param],
    )
    yield llm
    counts = {metric.name: getattr(metric, "value", 0) for metric in llm.get_metrics()}
    llm.llm_engine.engine_core.shutdown()
    assert (counts["vllm:num_preemptions"] > 0) == (request.param == "short of room")
    assert (counts.get("vllm:spec_decode_num_accepted_tokens", 0) > 0) == (request.param == "with drafts")


def settings(grammar, **more):
    return SamplingParams(max_tokens=200, ignore_eos=grammar is None, extra_args={"flangeway": grammar}, **more)


def test_a_batch_of_different_grammars(llm):
    cases = CASES * 10
    prompts = [f"{i}: " + "n=1;n=2;n=3;" * (i % 9) for i in range(len(cases))]
    outputs = llm.generate(prompts, [settings(grammar, temperature=i % 3 / 2) for i, (grammar, _) in enumerate(cases)])
    for (grammar, is_valid), output in zip(cases, outputs, strict=True):
        [answer] = output.outputs
        assert is_valid(answer.text) and answer.finish_reason == ("stop" if grammar else "length"), answer.text


def test_a_bad_grammar_is_refused_at_once(llm):
    with pytest.raises(Exception, match="line 1, column 2"):
        llm.generate("Hello", settings({"regex": "a[b-"}))
    assert llm.generate("Hello", settings({"regex": "ok"}))[0].outputs[0].text == "ok"
