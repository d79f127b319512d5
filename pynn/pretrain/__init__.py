"""How the shipped models are made: `python -m pynn.pretrain [mlp|reader]`. Native only."""
