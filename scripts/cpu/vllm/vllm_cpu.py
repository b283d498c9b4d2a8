"""A worker that lets vLLM's wheel for GPUs run on a CPU, slowly, for tests.

The scheduler, the model runner and the sampler are those of a GPU, and Triton interprets their kernels.
Attention and top-k are compiled code that the wheel lacks, so plain PyTorch takes their place.
"""

import itertools

import torch
from torch import Tensor
from vllm import _cpu_ops
from vllm.v1.sample.ops import topk_topp_sampler
from vllm.v1.worker.cpu_worker import CPUWorker

__all__ = ["CPUWorker"]


def store(key: Tensor, value: Tensor, keys: Tensor, values: Tensor, slots: Tensor, *_: object, **__: object) -> None:
    """A cache is indexed by block, head and place in the block. A slot below 0 is padding."""
    rows = (slots >= 0).nonzero().flatten()
    block, place = slots[rows] // keys.shape[2], slots[rows] % keys.shape[2]
    keys[block, :, place], values[block, :, place] = key[rows], value[rows]


def attend(
    query: Tensor,
    key_cache: Tensor,
    value_cache: Tensor,
    output: Tensor,
    query_start_loc: Tensor,
    seq_lens: Tensor,
    block_table: Tensor,
    scale: float,
    **_: object,
) -> None:
    spans = itertools.pairwise(query_start_loc.tolist())
    for (start, end), length, blocks in zip(spans, seq_lens.tolist(), block_table, strict=False):
        used = blocks[: length // key_cache.shape[2] + 1]
        keys, values = (cache[used].transpose(0, 1).flatten(1, 2)[:, :length] for cache in (key_cache, value_cache))
        visible = torch.arange(length) <= torch.arange(length - (end - start), length)[:, None]
        output[start:end] = torch.nn.functional.scaled_dot_product_attention(
            query[start:end].transpose(0, 1), keys, values, visible, scale=scale, enable_gqa=True
        ).transpose(0, 1)


_cpu_ops.cpu_attn_get_scheduler_metadata = lambda **_: None
_cpu_ops.cpu_attn_reshape_and_cache = store
_cpu_ops.cpu_attention_with_kv_cache = attend
topk_topp_sampler.apply_top_k_top_p_cpu = topk_topp_sampler.apply_top_k_top_p_pytorch
torch.ops._C.init_cpu_memory_env = lambda nodes: None
