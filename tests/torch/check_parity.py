"""Exported PyTorch scripts give pynn's outputs. PyTorch is large, so this is run by hand:

pip install torch pytest && pytest tests/torch/check_parity.py
"""

import runpy

import numpy as np
import pytest
import torch

import pynn
from pynn.architecture import KINDS
from pynn.export.pytorch import pytorch_script
from pynn.gamma import GAMMAS

CASES = [
    ("dense:16,relu,dropout:0.3,dense:8,tanh,dense:3,sigmoid", (28, 28)),
    ("conv:4:5,relu,maxpool:2,conv:6:3:2:1,batchnorm,relu,dense:3", (28, 20)),
    ("batchnorm,maxpool:3,conv:2:2,dense:3", (14, 17)),
    ("conv:5:3,tanh,maxpool:2,dense:3:pairwise", (9, 12, 3)),
    ("batchnorm,dense:3:dot", (6, 5, 3)),
    ("dense:8:distance,batchnorm,dense:5:pairwise,dense:3", (4,)),
]


def compare(net, x, folder):
    pynn.save(net, folder / "my model.npz")
    (folder / "model.py").write_text(pytorch_script(net, "my model.npz"), "utf-8")
    model = runpy.run_path(str(folder / "model.py"), run_name="__main__")["model"]
    theirs = model(torch.from_numpy(x)).detach().numpy()
    np.testing.assert_allclose(theirs, net(x), rtol=1e-4, atol=1e-4)


def test_the_cases_cover_every_layer_and_gamma():
    words = {word for net, _ in CASES for word in net.replace(",", ":").split(":")}
    assert words >= {*KINDS, *GAMMAS}


@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("layers", "shape"), CASES)
def test_outputs_match(layers, shape, dtype, standardise, tmp_path):
    x = np.random.default_rng(0).random((60, *shape), np.float32)
    data = pynn.Dataset(x, np.arange(60) % 3, standardise=standardise)
    net = pynn.Recipe(net=layers, optimizer="adam", batch=6, epochs=2).start(data).finish()
    compare(net.copy(dtype), x.astype(dtype), tmp_path)


@pytest.mark.parametrize("name", ["mlp", "reader"])
def test_shipped_models_match_on_mnist(name, tmp_path):
    compare(pynn.load(name), pynn.load_mnist().test.x[:500], tmp_path)
