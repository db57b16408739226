"""The task of training the structure model."""
