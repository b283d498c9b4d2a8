"""The logits processor in a real vLLM, on a CPU. Triton interprets the sampler, so the texts are short."""

import json
import os
import re
import sys
from pathlib import Path

import openai
import pytest

os.environ |= {
    "VLLM_TARGET_DEVICE": "cpu",
    "TRITON_INTERPRET": "1",
    "CUDA_VISIBLE_DEVICES": "",  # vLLM then keeps Triton, although it finds no driver
    "TORCHDYNAMO_DISABLE": "1",
    "VLLM_CPU_OMP_THREADS_BIND": "nobind",
    "VLLM_WORKER_MULTIPROC_METHOD": "spawn",
    "VLLM_HOST_IP": "127.0.0.1",
    "GLOO_SOCKET_IFNAME": "lo",
    "VLLM_NO_USAGE_STATS": "1",
}
sys.path.append(str(Path(__file__).parents[2] / "scripts"))

from vllm import LLM, SamplingParams  # noqa: E402

import local_server  # noqa: E402

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PROCESSOR = "flangeway.vllm:LogitsProcessor"
ON_A_CPU = {
    "worker_cls": "vllm_cpu.CPUWorker",
    "dtype": "float32",
    "kv_cache_memory_bytes": 1 << 28,
    "block_size": 32,
    "max_model_len": 128,
    "max_num_seqs": 4,
}
ENGINES = {
    "short of room": {"max_num_batched_tokens": 32, "num_gpu_blocks_override": 6},  # it chunks prompts, and preempts
    "with drafts": {"speculative_config": {"method": "ngram_gpu", "num_speculative_tokens": 4, "prompt_lookup_min": 1}},
}

SIZES = {"type": "array", "items": {"enum": [13, 26, 39]}, "minItems": 3, "uniqueItems": True}
LINES = r"(?:n=1;n=2;n=[4-9];){2}"  # the prompts propose a 3 at each third place
CASES = [
    (json.dumps({"regex": LINES}), lambda text: re.fullmatch(LINES, text)),
    ({"json_schema": SIZES, "compact": True}, lambda text: sorted(json.loads(text)) == [13, 26, 39]),
    ({"lark": 'start: "é" /[0-9]{3}/'}, lambda text: re.fullmatch("é[0-9]{3}", text)),
    (None, bool),
]


@pytest.fixture(scope="class", params=ENGINES)
def llm(request):
    engine = ON_A_CPU | ENGINES[request.param]
    llm = LLM(MODEL, logits_processors=[PROCESSOR], enforce_eager=True, disable_log_stats=False, **engine)
    yield llm
    counts = {metric.name: getattr(metric, "value", 0) for metric in llm.get_metrics()}
    llm.llm_engine.engine_core.shutdown()
    assert (counts["vllm:num_preemptions"] > 0) == (request.param == "short of room")
    assert (counts.get("vllm:spec_decode_num_accepted_tokens", 0) > 0) == (request.param == "with drafts")


def settings(grammar, **more):
    return SamplingParams(max_tokens=30, ignore_eos=grammar is None, extra_args={"flangeway": grammar}, **more)


class TestInProcess:
    def test_a_batch_of_different_grammars(self, llm):
        cases = CASES * 2
        prompts = [f"{i}: " + "n=1;n=2;n=3;" * (2 + i % 2) for i in range(len(cases))]
        requests = [settings(grammar, temperature=i // len(CASES)) for i, (grammar, _) in enumerate(cases)]
        for (grammar, is_valid), output in zip(cases, llm.generate(prompts, requests), strict=True):
            [answer] = output.outputs
            assert is_valid(answer.text) and answer.finish_reason == ("stop" if grammar else "length"), answer.text

    def test_a_bad_grammar_is_refused_at_once(self, llm):
        with pytest.raises(Exception, match="line 1, column 2"):
            llm.generate("Hello", settings({"regex": "a[b-"}))
        assert llm.generate("Hello", settings({"regex": "ok"}))[0].outputs[0].text == "ok"


@pytest.fixture(scope="class")
def ask():
    port = local_server.free_port()
    command = [sys.executable, "-m", "vllm.entrypoints.cli.main", "serve", MODEL, "--logits-processors", PROCESSOR]
    command += ["--enforce-eager", "--host", "127.0.0.1", *(f"--{name}={value}" for name, value in ON_A_CPU.items())]
    with local_server.running([*command, "--port", port], port) as url:
        client = openai.OpenAI(base_url=url + "/v1", api_key="none", max_retries=0)

        def ask(grammar, question="Hello", **more):
            messages = [{"role": "user", "content": question}]
            body = {"vllm_xargs": {"flangeway": json.dumps(grammar)}} | more
            answer = client.chat.completions.create(model=MODEL, messages=messages, temperature=0, extra_body=body)
            return answer.choices[0].message.content

        yield ask


class TestServer:
    def test_a_schema_is_answered_rightly(self, ask):
        fields = {"name": {"type": "string"}, "age": {"type": "integer"}}
        person = {"type": "object", "properties": fields, "required": ["name", "age"]}
        answer = ask({"json_schema": person}, "Maria Silva is 34. Give her name and age as JSON.")
        assert json.loads(answer) == {"name": "Maria Silva", "age": 34}

    def test_the_grammar_starts_after_the_thought(self, ask):
        answer = ask({"regex": "[0-9]{2}", "reasoning_end": "</think>", "reasoning_budget": 4})
        assert re.fullmatch("(?s).+</think>[0-9]{2}", answer)

    @pytest.mark.parametrize(("more", "words"), [({}, "#/minimum"), ({"min_tokens": 3}, "min_tokens")])
    def test_a_bad_request_is_a_400_with_our_message(self, ask, more, words):
        with pytest.raises(openai.BadRequestError, match=words):
            ask({"json_schema": {"minimum": []}}, **more)

    def test_a_dead_end_ends_only_its_request(self, ask):
        assert ask({"regex": r"12\x04"}) == "12"  # SmolLM2 cannot spell that byte
        assert ask({"regex": "ok"}) == "ok"
