"""Data: MNIST, generated 2-D sets, and the reader for users' own files."""
