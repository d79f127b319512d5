// ConvNetJS, which is plain JavaScript. It has no Adam, and takes one sample at a time.
import convnet from "convnetjs";

function volume(pixels) {
  const image = new convnet.Vol(28, 28, 1, 0);
  image.w.set(pixels);
  return image;
}
const images = (x) =>
  Array.from({ length: x.length / 784 }, (_, i) => volume(x.subarray(784 * i, 784 * (i + 1))));

export function create({ layers, lr, batch }) {
  const definitions = [{ type: "input", out_sx: 28, out_sy: 28, out_depth: 1 }];
  for (const { kind, size, kernel } of layers.slice(0, -1)) {
    if (kind === "dense") definitions.push({ type: "fc", num_neurons: size });
    else if (kind === "conv") definitions.push({ type: "conv", filters: size, sx: kernel });
    else if (kind === "maxpool") definitions.push({ type: "pool", sx: size, stride: size });
    else definitions.at(-1).activation = kind;
  }
  definitions.push({ type: "softmax", num_classes: 10 });
  let net;
  let trainer;
  return {
    reset(first) {
      net = new convnet.Net();
      net.makeLayers(structuredClone(definitions));
      net.layers
        .filter((layer) => layer.filters)
        .forEach(({ filters, biases }, index) => {
          const { data } = first[2 * index];
          filters.forEach(({ w }, j) => {
            for (let i = 0; i < w.length; i++) w[i] = data[i * filters.length + j];
          });
          biases.w.fill(0);
        });
      trainer = new convnet.Trainer(net, { learning_rate: lr, momentum: 0, batch_size: batch });
    },
    upload: ({ x, labels }) => images(x).map((image, i) => [image, labels[i]]),
    step(samples) {
      for (const [image, label] of samples) trainer.train(image, label);
    },
    finish() {},
    logits: (x) => images(x).flatMap((image) => [...net.forward(image).w]),
  };
}
