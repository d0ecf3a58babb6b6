"""All scoring. Kernels need numpy alone, so a model gives the same map wherever it is opened.

Samples are the columns of ``x``, of shape (features, n). Kernels compute in the type of ``x``:
float32 for rasters, float64 for the estimators. Higher scores are more like the target.
"""
