"""A plug-in that lets SGLang's plain attention read a tree of drafts, as its compiled attention does."""

from collections.abc import Callable
from typing import Any

import torch
from sglang.srt.plugins.hook_registry import HookRegistry, HookType
from torch import Tensor

EXTEND = "sglang.srt.layers.attention.torch_native_backend.TorchNativeAttnBackend.forward_extend"


def register() -> None:
    HookRegistry.register(EXTEND, attend, HookType.AROUND)


def attend(
    original: Callable[..., Tensor],
    backend: Any,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    layer: Any,
    batch: Any,
    **keywords: Any,
) -> Tensor:
    if not batch.forward_mode.is_target_verify():
        return original(backend, q, k, v, layer, batch, **keywords)
    cache, n = backend.kv_layers.read(layer.layer_id), batch.spec_info.draft_token_num
    keys, values = cache.key(), cache.value()
    keys[batch.out_cache_loc], values[batch.out_cache_loc] = k, v
    queries, trees = q.view(-1, n, layer.tp_q_head_num, layer.qk_head_dim), batch.spec_info.custom_mask.view(-1, n, n)
    outputs = []
    for request, length, query, tree in zip(batch.req_pool_indices, batch.seq_lens, queries, trees, strict=True):
        slots = backend.req_to_token_pool.req_to_token[request, : length + n]
        visible = torch.cat([tree.new_ones(n, length), tree], 1)  # all of the text, and a node's own branch
        by_head = (tensor.transpose(0, 1) for tensor in (query, keys[slots], values[slots]))
        output = torch.nn.functional.scaled_dot_product_attention(
            *by_head, attn_mask=visible, scale=layer.scaling, enable_gqa=True
        )
        outputs.append(output.transpose(0, 1))
    return torch.cat(outputs).flatten(1)
