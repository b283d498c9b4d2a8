"""The plug-in under SGLang's own code for masks and drafts, for what a server on a CPU cannot be made to do."""

import random
from types import SimpleNamespace

import pytest
import torch
from sglang.srt.sampling.grammar_mask import build_grammar_mask, traverse_tree
from xgrammar import TokenizerInfo

from flangeway._sglang.backend import create

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
FLAGS = {
    "constrained_json_whitespace_pattern": None,
    "constrained_json_disable_any_whitespace": False,
    "constrained_json_max_whitespace_cnt": None,
    "reasoning_parser": None,
    "enable_strict_thinking": False,
}
SIZES = '{"type": "array", "items": {"enum": ["S", "M", "L"]}, "uniqueItems": true}'


def backend(tokenizer, **flags):
    return create(SimpleNamespace(**FLAGS | flags), tokenizer, set())


def compiled(backend, kind, source, reasoning=False):
    return backend.get_cached_or_future_value((kind, source), reasoning)[0].result()


@pytest.fixture(scope="module")
def plain(tokenizer):
    return backend(tokenizer)


def allowed(grammars, width):
    """Return the tokens that each row's logits keep."""
    logits = torch.zeros(len(grammars), width, device=DEVICE)
    build_grammar_mask(grammars, vocab_size=width, device=DEVICE).apply(logits)
    return [set(row.isfinite().nonzero().flatten().tolist()) for row in logits]


@pytest.mark.parametrize("extra", [0, 70, -70])
def test_a_batch_with_more_logits_than_tokens_or_fewer(plain, tokenizer, extra):
    width = len(tokenizer) + extra
    digit, free, any_text = allowed(
        [compiled(plain, "regex", "[0-2]"), None, compiled(plain, "regex", "(?s).*")], width
    )
    assert digit == set(tokenizer.encode("012"))
    assert len(free) == width
    assert len(tokenizer) - 500 < len(any_text) and max(any_text) < len(tokenizer)


def test_a_free_thought_beside_a_grammar_with_fewer_logits_than_tokens(tokenizer):
    served = backend(tokenizer, reasoning_parser="deepseek-r1", enable_strict_thinking=True)
    batch = [served.init_strict_reasoning_grammar(True), compiled(served, "regex", "1")]
    assert allowed(batch, len(tokenizer) - 70)[1] == set(tokenizer.encode("1"))


def test_the_cache_is_charged_for_large_grammars(plain):
    assert compiled(plain, "ebnf", f'root ::= "{"ab" * 400_000}"').memory_size_bytes() > 32 << 20


@pytest.mark.parametrize("thinks", [False, True])
def test_a_tree_of_drafts_gets_the_masks_of_its_paths(tokenizer, thinks):
    served = backend(tokenizer, reasoning_parser="deepseek-r1" if thinks else None)
    end, width, draw = tokenizer.eos_token_id, len(tokenizer), random.Random(1)
    text = [*(tokenizer.encode("Hm.") + tokenizer.encode("</think>")) * thinks, *tokenizer.encode('["S", "L"]'), end]
    grammar = compiled(served, "json", SIZES, thinks)
    start = grammar.copy()

    def mask_after(tokens):
        fresh = start.copy()
        mask = fresh.allocate_vocab_mask(width, 1, "cpu")
        try:
            for token in tokens:
                fresh.accept_token(token)
        except ValueError:
            return mask[0]  # SGLang leaves the rows of a refused branch as they were allocated
        if not fresh.is_terminated():
            fresh.fill_vocab_mask(mask, 0)
        return mask[0]

    for done in range(len(text)):
        # Node 0 is the text so far. Each further one goes on from an earlier one, rightly or not.
        paths, child, sibling = [[]], [-1] * 8, [-1] * 8
        for node in range(1, 8):
            parent = draw.randrange(max(node - 2, 0), node)
            right = text[min(done + len(paths[parent]), len(text) - 1)]
            paths.append([*paths[parent], draw.choice([right, right, right, draw.choice(text)])])
            child[parent], sibling[node] = node, child[parent]
        masks = grammar.allocate_vocab_mask(width, 8, "cpu")
        tree = map(torch.tensor, (child, sibling, [0, *(path[-1] for path in paths[1:])]))
        traverse_tree(*tree, grammar, masks, width)
        for path, mask in zip(paths, masks, strict=True):
            assert torch.equal(mask, mask_after(text[:done] + path)), (done, path)
        assert not grammar.is_terminated()
        grammar.accept_token(text[done])
    assert grammar.is_terminated()


def test_trying_tokens_takes_all_or_none(plain, tokenizer):
    grammar = compiled(plain, "regex", "123")
    assert not grammar.try_accept_tokens(tokenizer.encode("124"))
    assert grammar.try_accept_tokens([*tokenizer.encode("123"), tokenizer.eos_token_id]) and grammar.is_terminated()


def test_a_dead_end_is_raised_only_for_its_own_token(plain, tokenizer):
    stuck, sound = compiled(plain, "regex", r"1\x04"), compiled(plain, "regex", "12")  # SmolLM2 cannot spell that byte
    one, two = tokenizer.encode("12")
    stuck.accept_token(one)
    sound.accept_token(one)
    assert [len(tokens) for tokens in allowed([stuck, sound], len(tokenizer))] == [len(tokenizer), 1]
    with pytest.raises(ValueError, match="no token can continue"):
        stuck.accept_token(two)
    stuck.rollback(1)
    stuck.accept_token(one)
    assert "no token can continue" in compiled(plain, "regex", r"\x04").error_message


def test_the_flags_for_whitespace(tokenizer):
    def takes(text, **flags):
        return compiled(backend(tokenizer, **flags), "json", "$$ANY$$").try_accept_tokens(tokenizer.encode(text))

    assert takes("[1,   2]") and not takes("[1,   2]", constrained_json_max_whitespace_cnt=2)
    assert not takes("[1, 2]", constrained_json_disable_any_whitespace=True)
    with pytest.raises(ValueError, match="whitespace-pattern"):
        takes("1", constrained_json_whitespace_pattern=" *")


@pytest.mark.parametrize(("kind", "source"), [("json", '{"const": 7}'), ("regex", "7"), ("ebnf", 'start: "7"')])
def test_an_answer_in_a_frame(plain, tokenizer, kind, source):
    def frame(content):
        elements = [{"type": "token", "token": tokenizer.bos_token_id}, content]
        return {"type": "structural_tag", "format": {"type": "sequence", "elements": elements}}

    framed = plain.compile_framed_grammar(compiled(plain, kind, source), frame)
    assert not framed.try_accept_tokens(tokenizer.encode("7"))
    assert framed.try_accept_tokens([tokenizer.bos_token_id, *tokenizer.encode("7"), tokenizer.eos_token_id])


def test_a_tokenizer_without_a_tokenizer_json():
    pieces = [b"<s>", b"</s>", b"a", b"<|xg_special_token_0|>"]
    info = TokenizerInfo(pieces, stop_token_ids=[1])
    served = backend(SimpleNamespace(eos_token_id=1, all_special_ids=[0], init_xgrammar=lambda: (info, None)))
    assert allowed([compiled(served, "regex", ".*"), compiled(served, "ebnf", "start: <s>")], 4) == [{1, 2}, {0}]
