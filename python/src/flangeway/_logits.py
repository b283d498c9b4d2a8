"""Masks for torch's logits, on whatever device those are."""

import numpy as np
import numpy.typing as npt
import torch

from flangeway import Vocabulary

Masks = npt.NDArray[np.int32]


def new_masks(logits: torch.Tensor, vocabularies: list[Vocabulary]) -> Masks:
    """Return masks that allow everything. A model may have more logits than tokens, or fewer."""
    rows, width = logits.shape
    words = max([(width + 31) // 32, *(vocabulary.mask_words for vocabulary in vocabularies)])
    return np.full((rows, words), -1, np.int32)


def forbidden(masks: Masks, logits: torch.Tensor) -> torch.Tensor:
    """Return a flag for each logit. The masks are unpacked on the device, so only their bits travel."""
    packed = torch.from_numpy(masks.astype("<i4", copy=False).view(np.uint8)).to(logits.device)
    bits = 1 << torch.arange(8, dtype=torch.uint8, device=logits.device)
    return (packed.unsqueeze(-1) & bits == 0).flatten(1)[:, : logits.shape[1]]
