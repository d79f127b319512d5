"""The Train view: designing a run, running it in slices, watching it and taking it away."""
