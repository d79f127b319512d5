// jax-js on WebAssembly, with `jit` round the whole step.
import { blockUntilReady, defaultDevice, grad, init, jit, lax, nn, numpy as np } from "@jax-js/jax";

const ACTIVATIONS = { relu: nn.relu, sigmoid: nn.sigmoid, tanh: np.tanh };

function forward(layers, params, images) {
  const weights = [...params];
  let x = images.reshape([-1, 1, 28, 28]);
  for (const { kind, size } of layers) {
    if (kind === "dense") {
      if (x.ndim === 4 && x.shape[1] > 1) x = x.transpose([0, 2, 3, 1]); // flattened as pynn does
      x = np.dot(x.reshape([x.shape[0], -1]), weights.shift()).add(weights.shift());
    } else if (kind === "conv") {
      x = lax.conv(x, weights.shift(), [1, 1], "VALID").add(weights.shift().reshape([-1, 1, 1]));
    } else if (kind === "maxpool") {
      x = lax.reduceWindow(x, np.max, [size, size], [size, size]);
    } else {
      x = ACTIVATIONS[kind](x);
    }
  }
  return x;
}

export async function create({ layers, optimizer, lr, batch }) {
  await init("wasm");
  defaultDevice("wasm");
  const loss = (params, x, targets) =>
    nn
      .logSoftmax(forward(layers, params, x))
      .mul(targets)
      .sum()
      .mul(-1 / batch);
  const sgd = jit(([params], x, targets) => {
    const grads = grad(loss)(
      params.map((p) => p.ref),
      x,
      targets,
    );
    return [params.map((p, i) => p.sub(grads[i].mul(lr)))];
  });
  const adam = jit(([params, ms, vs], x, targets, rate) => {
    const grads = grad(loss)(
      params.map((p) => p.ref),
      x,
      targets,
    );
    const m = ms.map((old, i) => old.mul(0.9).add(grads[i].ref.mul(0.1)));
    const v = vs.map((old, i) => old.mul(0.999).add(np.square(grads[i]).mul(0.001)));
    const moved = params.map((p, i) =>
      p.sub(m[i].ref.mul(rate.ref).div(np.sqrt(v[i].ref).add(1e-8))),
    );
    rate.dispose();
    return [moved, m, v];
  });

  let state;
  let t;
  return {
    reset(first) {
      for (const array of state?.flat() ?? []) array.dispose();
      const params = first.map(({ data, shape }) => {
        const array = np.array(data).reshape(shape);
        return shape.length === 4 ? array.transpose([3, 2, 0, 1]) : array;
      });
      const zeros = () => params.map((p) => np.zeros(p.shape));
      state = optimizer === "adam" ? [params, zeros(), zeros()] : [params];
      t = 0;
    },
    upload: ({ x, targets }) => [np.array(x), np.array(targets).reshape([-1, 10])],
    step([x, targets]) {
      t++;
      const rate = (lr * Math.sqrt(1 - 0.999 ** t)) / (1 - 0.9 ** t);
      state =
        optimizer === "adam" ? adam(state, x, targets, np.array(rate)) : sgd(state, x, targets);
      // Its arrays are lazy. Left to pile up, the unfinished work makes it several times slower.
      state[0].at(-1).ref.dataSync();
    },
    finish: () => blockUntilReady(state),
    logits: (x) =>
      forward(
        layers,
        state[0].map((p) => p.ref),
        np.array(x),
      ).dataSync(),
  };
}
