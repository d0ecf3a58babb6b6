"""Errors of predicted shares of cover, on blocks that the fit did not see."""

from __future__ import annotations

import numpy as np

from ..text import tr

ERRORS = {
    "RMSE": tr("Root mean square error of a pixel's share"),
    "MAE": tr("Mean absolute error of a pixel's share"),
    "R2": tr("Share of variance explained (R²)"),
    "BIAS": tr("Bias: mean predicted share less mean true share"),
    "BIAS_SE": tr("Standard error of the bias, across blocks"),
    "BLOCK_RMSE": tr("Root mean square error of a block's share"),
}


def block_means(values: np.ndarray, blocks: np.ndarray) -> np.ndarray:
    return np.bincount(blocks, values) / np.bincount(blocks)


def held_out_errors(truth: np.ndarray, predicted: np.ndarray, blocks: np.ndarray) -> dict[str, float]:
    """Return ERRORS. Blocks are numbered from 0 with no gap."""
    errors, sizes = predicted - truth, np.bincount(blocks)
    by_block = block_means(errors, blocks)
    spread = sizes / sizes.sum() * (by_block - errors.mean())
    values = (
        np.sqrt(np.mean(errors**2)),
        np.abs(errors).mean(),
        1 - np.mean(errors**2) / truth.var(),
        errors.mean(),
        np.sqrt(spread @ spread * len(sizes) / (len(sizes) - 1)),
        np.sqrt(np.average(by_block**2, weights=sizes)),
    )
    return dict(zip(ERRORS, map(float, values)))
