// TensorFlow.js on WebAssembly. That back end has no gradient for a convolution's filters.
import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-core/dist/register_all_gradients";
import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";

setWasmPaths("./");
const ACTIVATIONS = { relu: tf.relu, sigmoid: tf.sigmoid, tanh: tf.tanh };

export async function create({ layers, optimizer, lr }) {
  await tf.setBackend("wasm");
  let params = [];
  let rule;
  const forward = (images) => {
    const weights = [...params];
    return layers.reduce(
      (x, { kind }) =>
        kind === "dense"
          ? tf.add(tf.matMul(x, weights.shift()), weights.shift())
          : ACTIVATIONS[kind](x),
      images,
    );
  };
  const matrix = (data, columns) => tf.tensor2d(data, [data.length / columns, columns]);
  return {
    reset(first) {
      tf.dispose(params);
      rule?.dispose();
      params = first.map(({ data, shape }) => tf.tidy(() => tf.variable(tf.tensor(data, shape))));
      rule = tf.train[optimizer](lr);
    },
    upload: ({ x, targets }) => [matrix(x, 784), matrix(targets, 10)],
    step([x, targets]) {
      rule.minimize(() => tf.losses.softmaxCrossEntropy(targets, forward(x)), false, params);
      tf.dispose([x, targets]);
    },
    finish: () => params[0].data(),
    logits: (x) => tf.tidy(() => forward(matrix(x, 784)).dataSync()),
  };
}
