"""TFRecord files, ours and those of TIES, read and written without TensorFlow."""
