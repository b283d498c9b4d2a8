"""The kernels that drafts from n-grams need. None of them sees a grammar.

A request's draft is a tree. Node 0 is its last token, and every node comes after its parent.
"""

import ctypes

import torch
from torch import Tensor

NONE = -1


def reconstruct_indices_from_tree_mask(
    mask: Tensor, lengths: Tensor, positions: Tensor, rows: Tensor, child: Tensor, sibling: Tensor, size: int, n: int
) -> None:
    """Give each node its position in the text, its row of logits, its first child and its next sibling."""
    ancestors = mask.view(size, n, n).tril(-1)
    positions.copy_((ancestors.sum(2) + lengths[:, None]).flatten())
    rows.copy_(torch.arange(size * n).view(size, n))
    child.fill_(NONE)
    sibling.fill_(NONE)
    for request in range(size):
        for node in reversed(range(n)):
            if above := ancestors[request, node].nonzero().flatten().tolist():
                sibling[request, node] = child[request, above[-1]]
                child[request, above[-1]] = node


def verify_tree_greedy_cpu(
    predicts: Tensor,
    accept_index: Tensor,
    accept_token_num: Tensor,
    candidates: Tensor,
    retrive_index: Tensor,
    retrive_next_token: Tensor,
    retrive_next_sibling: Tensor,
    target_predict: Tensor,
) -> None:
    """Follow each tree for as long as it has the model's own choice. The names are SGLang's keywords."""
    for request, rows in enumerate(retrive_index):
        node = 0
        for depth in range(accept_index.shape[1]):
            predicts[rows[node]] = choice = target_predict[request, node]
            accept_index[request, depth], accept_token_num[request] = rows[node], depth
            node = retrive_next_token[request, node]
            while node != NONE and candidates[request, node] != choice:
                node = retrive_next_sibling[request, node]
            if node == NONE:
                break


def assign_extend_cache_locs_cpu(
    requests: Tensor, table: Tensor, starts: Tensor, ends: Tensor, slots: Tensor, width: int
) -> None:
    """Read a span of each request's slots in the cache."""
    spans = torch.cat([table[request, start:end] for request, start, end in zip(requests, starts, ends, strict=True)])
    slots[: len(spans)] = spans


def assign_req_to_token_pool_cpu(
    requests: Tensor, table: Tensor, starts: Tensor, ends: Tensor, slots: Tensor, width: int
) -> None:
    """Write a span of each request's slots in the cache."""
    for request, start, end in zip(requests, starts, ends, strict=True):
        table[request, start:end], slots = slots[: end - start], slots[end - start :]


def fill_accept_out_cache_loc_cpu(accepted: Tensor, slots: Tensor, kept: Tensor) -> None:
    """List the slots of the accepted nodes."""
    rows = accepted[accepted != NONE]
    kept[: len(rows)] = slots[rows]


def copy_all_layer_kv_cache_cpu(addresses: Tensor, sizes: Tensor, targets: Tensor, sources: Tensor) -> None:
    """Move slots in each layer's keys and values. A slot may be a target and a source, so all are read first."""
    for address, size in zip(addresses.tolist(), sizes.tolist(), strict=True):
        contents = [ctypes.string_at(address + source * size, size) for source in sources.tolist()]
        for target, content in zip(targets.tolist(), contents, strict=True):
            ctypes.memmove(address + target * size, content, size)
