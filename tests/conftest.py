import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # tests run side by side
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
