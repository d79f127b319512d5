// Times one peer on one job. Each is given its best case: it is compiled and warm, its batches are
// float32 and already in its own memory, and it draws no charts and evaluates nothing meanwhile.
import * as convnet from "./convnet.js";
import * as jax from "./jax.js";
import * as tfjs from "./tfjs.js";

const PEERS = { "jax-js": jax, "TensorFlow.js": tfjs, ConvNetJS: convnet };
const TESTED = 1000;
const made = new Map();
const files = new Map();

async function file(name) {
  if (!files.has(name)) files.set(name, await (await fetch(name)).arrayBuffer());
  return files.get(name);
}

async function samples(part, from, count, offset) {
  const pixels = new Uint8Array(await file(`${part}-images`), from * 784, count * 784);
  const labels = new Uint8Array(await file(`${part}-labels`), from, count);
  const targets = new Float32Array(count * 10);
  labels.forEach((label, i) => {
    targets[i * 10 + label] = 1;
  });
  return { x: new Float32Array(pixels).map((value) => value / 255 + offset), labels, targets };
}

async function train(peer, job, steps) {
  const weights = new Float32Array(await file(job.weights));
  let used = 0;
  peer.reset(
    job.shapes.map((shape) => {
      const from = used;
      used += shape.reduce((a, b) => a * b);
      return { shape, data: weights.slice(from, used) };
    }),
  );
  const batches = [];
  for (let i = 0; i < steps; i++) {
    batches.push(peer.upload(await samples("train", i * job.batch, job.batch, job.offset)));
  }
  await peer.finish();
  const start = performance.now();
  for (const batch of batches) peer.step(batch);
  await peer.finish();
  return (steps * job.batch * 1000) / (performance.now() - start);
}

async function accuracy(peer, job) {
  const { x, labels } = await samples("test", 0, TESTED, job.offset);
  const logits = peer.logits(x);
  const best = (row) => row.indexOf(Math.max(...row));
  return (
    labels.filter((label, i) => best([...logits.slice(i * 10, i * 10 + 10)]) === label).length /
    TESTED
  );
}

globalThis.race = async (name, job, steps, evaluate) => {
  const key = JSON.stringify([name, job]);
  if (!made.has(key)) {
    made.set(key, await PEERS[name].create(job));
    await train(made.get(key), job, Math.ceil(steps / 8));
  }
  const peer = made.get(key);
  return [await train(peer, job, steps), evaluate ? await accuracy(peer, job) : null];
};
