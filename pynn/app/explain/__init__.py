"""The Explain view's requests. Each hands a model and a digit to `pynn.explain`."""
