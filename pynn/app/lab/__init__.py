"""The Lab's requests. `work` and `sheets` run nobody's code; the rest are for the Lab's own worker."""
