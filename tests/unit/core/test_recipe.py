import random

import numpy as np
import pytest

import pynn
from pynn import Recipe
from pynn.architecture import plan

LINK = (
    "net=dense:128,relu,dense:10&data=mnist&loss=cross-entropy"
    "&optimizer=sgd&lr=0.1&batch=64&epochs=1&seed=0"
)
DIGITS = pynn.Dataset(np.zeros((10, 28, 28), np.uint8), np.arange(10))


def test_the_default_recipe_is_the_documented_link():
    assert str(Recipe()) == LINK
    assert Recipe.parse(f"https://example.org/course/#/train?{LINK}") == Recipe()


@pytest.mark.parametrize(
    "text",
    [
        "net=Dense:128, ReLU ,dense:10,&LR=1e-1",
        "lr=0,1&optimizer=SGD&loss=cross_entropy&batch=64.0&&seed=",
        "net=dense%3A128%2Crelu%2Cdense%3A10&lr=0.1&lr=0.1",
    ],
)
def test_it_reads_as_people_type(text):
    assert Recipe.parse(text) == Recipe()


def test_every_setting_survives_the_address():
    recipe = Recipe(
        "conv:4:3,dense:10",
        "a&b=c? é.csv",
        "squared-error",
        "adam",
        1e-5,
        7,
        2,
        3,
        "cosine",
        0.25,
        "he",
        "elastic,affine",
        500,
    )
    assert Recipe.parse(str(recipe)) == recipe


def test_the_rate_defaults_to_the_optimizers_own():
    assert Recipe.parse("optimizer=adam").lr == 0.001


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("net=dense:128,rleu,dense:10", "Layer 2, “rleu”.*Did you mean relu"),
        ("net=dense:0,dense:10", "dense:0.*neurons"),
        ("net=dense,dense:10", "dense:NEURONS"),
        ("net=dense:8:cosine,dense:10", "Γ “cosine”"),
        ("net=dense:8,conv:4:3,dense:10", "conv:4:3.*needs an image"),
        ("net=conv:4:29,dense:10", "29×29 window does not fit the 28×28"),
        ("net=dropout:1,dense:10", "dropout:1"),
        ("net=dense:7", "7 outputs.*dense:10"),
        ("net=dense:99999,dense:99999,dense:10", "parameters; the limit"),
        ("net=" + "relu," * 200, "1 to 100 layers"),
        ("lr=fast", "learning rate.*“fast”"),
        ("lr=nan", "learning rate"),
        ("lr=-1", "learning rate"),
        ("batch=0", "batch"),
        ("epochs=1.5", "epochs"),
        ("optimiser=adam", "“optimiser”. Did you mean optimizer"),
        ("augment=flip", "“flip”"),
        ("lr=1&lr=2", "lr twice"),
    ],
)
def test_a_bad_recipe_names_the_bad_part(text, named):
    with pytest.raises(pynn.PynnError, match=named):
        Recipe.parse(text).start(DIGITS)


def test_squared_error_gets_exactly_one_sigmoid():
    for net in ("dense:10", "dense:10,sigmoid"):
        assert Recipe(net, loss="squared-error").start(DIGITS).net.spec == "dense:10,sigmoid"


@pytest.mark.parametrize("seed", range(8))
def test_the_plan_foretells_the_network(seed):
    rng = random.Random(seed)
    image = ["conv:3:3", "conv:2:4:2:1", "maxpool:2", "batchnorm", "relu", "dropout:0.5"]
    spec = ",".join(
        [*rng.sample(image, 3), rng.choice(["dense:5", "dense:5:distance"]), "batchnorm"]
    )
    shape = rng.choice([(13, 16), (12, 12, 3)])
    net, planned = pynn.build(spec, shape), plan(spec, shape)
    record = pynn.backpropagate(net, np.ones((2, *shape)), np.array([0, 1]))
    assert [seen.y.shape[1:] for seen in record.layers] == [layer.shape for layer in planned]
    assert net.size == sum(layer.parameters for layer in planned)
    assert net.spec == spec


def test_mangled_recipes_are_read_or_refused():
    rng, outcomes = random.Random(0), set()
    whole = (
        "net=conv:4:3:1:1,maxpool:2,dropout:0.5,dense:10:dot&lr=0.1&batch=8&augment=affine&seed=1"
    )
    pieces = [*":,&=%?#-+. 09", "\0", "%ff", "1e999", "9" * 5000, "inf", "١", "\ud800", "²"]
    for _ in range(600):
        text = list(whole)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text[at : at + rng.randint(0, 3)] = [rng.choice(pieces)]
        try:
            recipe = Recipe.parse("".join(text))
            recipe.plan(DIGITS)
        except pynn.PynnError as error:
            assert len(str(error)) < 300
            outcomes.add("refused")
        else:
            assert Recipe.parse(str(recipe)) == recipe
            outcomes.add("read")
    assert outcomes == {"read", "refused"}
