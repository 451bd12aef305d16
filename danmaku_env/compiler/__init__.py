"""All that touches the internals of numba or LLVM, so that an upgrade of numba concerns one folder."""
