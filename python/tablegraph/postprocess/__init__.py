"""What is done to tables once they are read: captions and joining."""
