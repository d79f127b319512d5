"""Taking work away: tables as CSV, a run as a pynn script, and a model as a PyTorch script."""
