"""Single-class data descriptors, and the kernels that they score with."""
