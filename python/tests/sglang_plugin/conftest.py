import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[3] / "scripts"))

import sglang_server  # noqa: E402

SCHEDULERS = {"overlap": [], "drafts": ["--speculative-algorithm", "NGRAM", "--speculative-num-draft-tokens", "6"]}


@pytest.fixture(scope="session", params=SCHEDULERS)
def scheduler(request):
    return request.param


@pytest.fixture(scope="session")
def url(scheduler):
    # Strict thinking lets a request bound the thought, which so small a model would never end by itself.
    flags = ["--grammar-backend", "flangeway", "--reasoning-parser", "qwen3", "--enable-strict-thinking"]
    flags += ["--default-chat-template-kwargs", '{"enable_thinking": false}']
    # A model that wants another value than the schema allows may write whitespace up to the cap.
    flags += ["--constrained-json-max-whitespace-cnt", "4"]
    # 135M runs out of tokens in SGLang's own tests of JSON mode, under XGrammar too.
    with sglang_server.serve("360M", *flags, *SCHEDULERS[scheduler]) as url:
        yield url


@pytest.fixture(scope="session")
def tokenizer():
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(sglang_server.model_folder("360M"))
