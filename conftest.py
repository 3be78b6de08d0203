import os

# Kernels inherit this: a number too near a rounding boundary then fails its cell.
os.environ["REFPRIOR_STRICT"] = "1"
