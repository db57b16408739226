"""Training. Only `backends` and `export` import TensorFlow, and the loader processes import no Keras."""
