"""The Lab's requests. `work` and `sheets` run no one's code; the rest are for its own worker."""
