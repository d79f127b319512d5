"""A model as a PyTorch script, which loads the weights from the model's own `.npz` file."""

from string import Template

from pynn import architecture
from pynn.errors import PynnError
from pynn.layers import BatchNorm, Conv, Dense, Dropout, Layer, MaxPool
from pynn.linalg import Shape
from pynn.network import Network

_SCRIPT = Template('''\
"""A pynn model in PyTorch. It needs torch, numpy, and the model's .npz file beside it.

`load()` returns the model, ready to predict or to train further.
"""

from pathlib import Path

import numpy as np
import torch
from torch import nn

WEIGHTS = Path(__file__).with_name($file)
SHAPE = $shape  # of one sample
CLASSES = $classes
$modules

class Model(nn.Module):
    def __init__(self):
        super().__init__()$buffers
        self.layers = nn.ModuleList([
$layers        ])

    def forward(self, x):
        """From a batch shaped (n, *SHAPE), with images in 0..1, to one row of outputs each."""
$forward
        return x


def load(path=WEIGHTS):
    with np.load(path) as file:
        saved = {name: torch.from_numpy(file[name]) for name in file if name != "model"}
    model = Model().to(torch.$dtype)
    with torch.no_grad():
$copies
    return model.eval()


if __name__ == "__main__":
    model = load()
    print(model)
    print(model(torch.zeros(1, *SHAPE, dtype=torch.$dtype)))
''')

_GAMMAS = {
    "distance": '''

class Distance(nn.Linear):
    """Minus half the squared distance between the input and each neuron's weights."""

    def forward(self, x):
        squares = x.square().sum(1, keepdim=True) + self.weight.square().sum(1)
        return x @ self.weight.T - 0.5 * squares + self.bias
''',
    "pairwise": '''

class Pairwise(nn.Linear):
    """The weighted sum, plus the product of every pair of its terms."""

    def forward(self, x):
        s = x @ self.weight.T
        return s + 0.5 * (s.square() - x.square() @ self.weight.square().T) + self.bias
''',
}
_BATCH_NORM = {"weight": "scale", "bias": "shift", "running_mean": "mean", "running_var": "var"}


def _translate(layer: Layer, shape: Shape) -> tuple[str, dict[str, tuple[str, str]]]:
    """PyTorch's module, and for each of its tensors pynn's array and how to rearrange it."""
    match layer:
        case Dense():
            gamma = layer.gamma.__name__
            module = gamma.title() if gamma in _GAMMAS else "nn.Linear"
            return f"{module}{layer.params['W'].shape}", {"weight": ("W", ".T"), "bias": ("b", "")}
        case Conv():
            size, _, channels, filters = layer.params["W"].shape
            options = f"stride={layer.stride}, padding={layer.padding}"
            tensors = {"weight": ("W", ".permute(3, 2, 0, 1)"), "bias": ("b", "")}
            return f"nn.Conv2d({channels}, {filters}, {size}, {options})", tensors
        case BatchNorm():
            kind = "1d" if len(shape) == 1 else "2d"
            module = f"nn.BatchNorm{kind}({len(layer.params['scale'])}, eps={layer.EPSILON})"
            return module, {theirs: (ours, "") for theirs, ours in _BATCH_NORM.items()}
        case MaxPool():
            return f"nn.MaxPool2d({layer.size})", {}
        case Dropout():
            return f"nn.Dropout({layer.p})", {}
    return f"nn.{type(layer).__name__}()", {}  # the activations have the same names there


def pytorch_script(net: Network, file: str = "model.npz") -> str:
    """A script whose `load()` gives the same outputs as `net`, once that is saved as `file`."""
    if (shape := net.input_shape) is None:
        raise PynnError("Set this network's input_shape, or train it, before exporting it.")
    shapes = [shape, *(planned.shape for planned in architecture.plan(net.spec, shape))]
    buffers, layers, forward, copies = [], [], ["x = x.reshape(len(x), *SHAPE)"], []
    if net.scaling is not None:
        for name, blank in (("mean", "zeros"), ("spread", "ones")):
            buffers.append(f'\n        self.register_buffer("{name}", torch.{blank}(SHAPE))')
            copies.append(f'model.{name}.copy_(saved["input.{name}"])')
        forward.append("x = (x - self.mean) / self.spread")
    if len(shape) > 1:
        move = "x[:, None]" if len(shape) == 2 else "x.permute(0, 3, 1, 2)"
        forward.append(f"x = {move}  # PyTorch puts the channels first")
    for index, layer in enumerate(net.layers):
        module, tensors = _translate(layer, shapes[index])
        layers.append(f"            {module},\n")
        if isinstance(layer, Dense) and len(shapes[index]) > 1:
            forward.append("x = x.permute(0, 2, 3, 1).flatten(1)  # pynn flattens channels last")
        forward.append(f"x = self.layers[{index}](x)")
        copies += [
            f'model.layers[{index}].{theirs}.copy_(saved["{index}.{ours}"]{rearrange})'
            for theirs, (ours, rearrange) in tensors.items()
        ]
    return _SCRIPT.substitute(
        file=repr(file),
        shape=tuple(shape),
        classes=repr(list(net.classes)),
        modules="".join(code for gamma, code in _GAMMAS.items() if f":{gamma}" in net.spec),
        buffers="".join(buffers),
        layers="".join(layers),
        forward="\n".join(f"        {line}" for line in forward),
        copies="\n".join(f"        {line}" for line in copies or ["pass"]),
        dtype=net.dtype.name,
    )
