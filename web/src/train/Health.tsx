import { Chart } from "../chart/Chart";
import type { LayerHealth } from "../python/api";
import { trainer } from "../python/worker";
import { count, number, percent } from "../ui/format";
import { column, STEP } from "./Curves";
import { useLook } from "./looking";

const nameOf = ({ place, spec }: LayerHealth) => `${place + 1} ${spec}`;

function Histogram({ histogram, limit }: LayerHealth) {
  const [tallest, total] = [Math.max(...histogram), histogram.reduce((a, b) => a + b)];
  const edge = (bin: number) => number(limit * ((2 * bin) / histogram.length - 1), 2);
  const share = (bin: number) =>
    `${percent((histogram[bin] ?? 0) / total, 1)} between ${edge(bin)} and ${edge(bin + 1)}`;
  const middle = (histogram.length - 1) / 2;
  return (
    <div class="train-histogram note">
      <span>{edge(0)}</span>
      <svg viewBox={`0 0 ${histogram.length} 1`} preserveAspectRatio="none" role="img">
        <title>Most often: {share(histogram.indexOf(tallest))}</title>
        {histogram.map((amount, bin) => {
          const height = amount && Math.max(amount / tallest, 0.03);
          const side = bin < middle ? "negative" : bin > middle ? "positive" : "line-strong";
          return (
            <rect
              key={bin}
              x={bin}
              y={1 - height}
              width={0.85}
              height={height}
              fill={`var(--${side})`}
            >
              <title>{share(bin)}</title>
            </rect>
          );
        })}
      </svg>
      <span>+{number(limit, 2)}</span>
    </div>
  );
}

/** How each layer is doing: the size of its gradient, the spread of its weights, its dead neurons. */
export function Health() {
  const { value } = useLook((run) => trainer.call("train.watch.health", { run }));
  if (!value) return <p class="empty">Each layer's gradient and weights appear here.</p>;
  const x = column(value.gradients, STEP);
  const lines = value.layers.map((layer, index) => ({
    label: nameOf(layer),
    x,
    y: column(value.gradients, 2 + index),
  }));
  return (
    <>
      <Chart title="Gradient size" xLabel="step" lines={lines} log empty="No step taken yet" />
      <table class="train-health">
        <thead>
          <tr>
            <th>Layer</th>
            <th>Weights</th>
            <th>Size</th>
            <th>Dead</th>
          </tr>
        </thead>
        <tbody>
          {value.layers.map((layer) => (
            <tr key={layer.place}>
              <th scope="row">{nameOf(layer)}</th>
              <td>
                <Histogram {...layer} />
              </td>
              <td>{number(layer.weight_size, 2)}</td>
              <td>{layer.dead === null ? "–" : `${layer.dead} of ${layer.neurons}`}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="note train-foot">
        Sizes are root mean squares. A dead neuron passes back no gradient for any of{" "}
        {count(value.probed)} test samples.
      </p>
    </>
  );
}
