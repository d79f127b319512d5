"""Train the shipped models. An interrupted run goes on from its last checkpoint."""

import argparse
import zlib
from pathlib import Path

from tqdm import tqdm

from pynn.data.mnist import load_mnist
from pynn.dataset import Dataset
from pynn.errors import PynnError
from pynn.evaluation import evaluate
from pynn.modelfile import SHIPPED, Saved
from pynn.network import Network
from pynn.pretrain.plans import PLANS, Plan

CHECKPOINTS = Path(".cache") / "pretrain"
CHECKPOINT_EVERY = 1_000
VALIDATION = 10_000


def pretrain(plan: Plan, mnist: Dataset, checkpoints: Path = CHECKPOINTS) -> Network:
    """Follow the plan to its end. A checkpoint serves only the same plan on the same material."""
    material = plan.material(mnist)
    run = plan.start(material)
    mark = zlib.crc32(material.values.data, zlib.crc32(repr(plan).encode()))
    path = checkpoints / f"{mark:08x}.npz"
    if path.exists():
        saved = Saved.from_bytes(path.read_bytes(), str(path))
        run.net.assign(saved.net.arrays())
        run.resume(saved.notes, saved.extra)
    checkpoints.mkdir(parents=True, exist_ok=True)
    for _ in tqdm(run, total=run.total_steps, initial=run.steps, unit="batch", mininterval=2):
        if run.steps % CHECKPOINT_EVERY == 0 or run.done:
            unfinished = path.with_suffix(".part")
            unfinished.write_bytes(Saved(run.net, *run.checkpoint()).to_bytes())
            unfinished.replace(path)
    path.unlink(missing_ok=True)
    return plan.finished(run.net)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m pynn.pretrain", description=__doc__)
    parser.add_argument("model", nargs="?", choices=PLANS, help="left out, both are trained")
    parser.add_argument(
        "--validate",
        action="store_true",
        help=f"try the plan: score it on {VALIDATION:,} held-back training digits; ship nothing",
    )
    args = parser.parse_args()
    mnist = load_mnist()
    for name in [args.model] if args.model else PLANS:
        print(f"Generating the material for {name}, then training it.", flush=True)
        if args.validate:
            net = pretrain(PLANS[name], mnist.take(slice(-VALIDATION)))
            score = evaluate(net.copy("float32"), mnist.take(slice(-VALIDATION, None)))
            print(f"{name}: {score.accuracy:.2%} on the validation digits, loss {score.loss:.4f}")
        else:
            Saved(pretrain(PLANS[name], mnist)).to_folder(SHIPPED / name)
            print(f"Wrote {SHIPPED / name}")


if __name__ == "__main__":
    try:
        main()
    except PynnError as error:
        raise SystemExit(str(error)) from None
    except KeyboardInterrupt:
        raise SystemExit("Stopped. The same command goes on from the last checkpoint.") from None
