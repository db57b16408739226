"""The task of training the table finder."""
