"""The conv head."""

import keras
from keras import ops

from tablegraph_ops.tensors import Tensor


class ConvHead(keras.layers.Layer):
    """A 3 x 3 and a 2 x 2 convolution, each at a stride of its size, for 8-bit images with sides divisible by 6.

    They are written as matrix products: on one large image, TensorFlow's CPU gradient of Conv2D is many times slower.
    """

    def __init__(self, width: int, name: str | None = None) -> None:
        super().__init__(name=name)
        self.fine = keras.layers.Dense(16, activation="relu", name="fine")
        self.coarse = keras.layers.Dense(width, activation="relu", name="coarse")

    def call(self, image: Tensor) -> Tensor:
        batch, height, width, channels = ops.shape(image)
        rows, columns = height // 6, width // 6
        patches = ops.swapaxes(ops.reshape(image, (batch * rows * 2, 3, columns * 2, 3 * channels)), 1, 2)
        fine = self.fine(ops.cast(ops.reshape(patches, (-1, 9 * channels)), "float32") * (1 / 128))
        patches = ops.swapaxes(ops.reshape(fine, (batch * rows, 2, columns, 2 * self.fine.units)), 1, 2)
        coarse = self.coarse(ops.reshape(patches, (-1, 4 * self.fine.units)))
        return ops.reshape(coarse, (batch, rows, columns, self.coarse.units))
