// A data set before it is used: its samples, its classes and its split.

import { useMemo } from "preact/hooks";
import type { DataClass, DataPreview } from "../python/api";
import { rows, type Tensor } from "../python/tensor";
import { Bitmap } from "../ui/Bitmap";
import { count, several, shape } from "../ui/format";
import { Scroller } from "../ui/Scroller";

const MOST_CLASSES = 200;

const totals = ({ classes }: DataPreview) => ({
  train: classes.reduce((sum, each) => sum + each.train, 0),
  test: classes.reduce((sum, each) => sum + each.test, 0),
});

export function summary(preview: DataPreview): string {
  const { train, test } = totals(preview);
  const [first = 0, ...more] = preview.shape;
  const samples = (n: number) =>
    more.length
      ? `${several(n, "picture")} of ${shape(preview.shape)}`
      : `${several(n, "row")} of ${several(first, "measurement")}`;
  if (!preview.classes.length) return `${samples(preview.unlabelled)}, with no labels.`;
  const all = `${samples(train + test)} in ${several(preview.classes.length, "class", "classes")}`;
  if (!preview.trainable) return `${all}.`;
  const how = preview.own_test ? "as the files have it" : "a fifth of each class";
  return `${all}: ${count(train)} to train on and ${count(test)} to test on, ${how}.`;
}

/** RGBA pixels as they are, whatever the theme: black is 0 to the network. */
export function Sample({ pixels }: { pixels: Tensor }) {
  const [height = 1, width = 1] = pixels.shape;
  const image = useMemo(
    () => new ImageData(new Uint8ClampedArray(pixels.data), width, height),
    [pixels.data, width, height],
  );
  return <Bitmap class="data-sample" image={image} />;
}

function Classes({ classes }: { classes: DataClass[] }) {
  const most = Math.max(...classes.map(({ train, test }) => train + test));
  const width = (part: number) => ({ width: `${(100 * part) / most}%` });
  return (
    <Scroller label="Classes">
      <ul class="data-classes">
        {classes.slice(0, MOST_CLASSES).map(({ name, train, test, examples }) => (
          <li key={name}>
            <div class="data-class">
              <strong title={name}>{name}</strong>
              <span class="note">
                {count(train)} train · {count(test)} test
              </span>
            </div>
            <div class="data-bar">
              <i style={width(train)} />
              <i style={width(test)} />
            </div>
            {examples && (
              <div class="data-examples" role="img" aria-label={`Examples of ${name}`}>
                {rows(examples).map((pixels, index) => (
                  <Sample key={index} pixels={pixels} />
                ))}
              </div>
            )}
          </li>
        ))}
        {classes.length > MOST_CLASSES && (
          <li class="note">and {count(classes.length - MOST_CLASSES)} more</li>
        )}
      </ul>
    </Scroller>
  );
}

export function Preview({ preview }: { preview: DataPreview }) {
  const [header, ...body] = preview.rows;
  return (
    <>
      {preview.classes.length > 0 && <Classes classes={preview.classes} />}
      {header && (
        <Scroller label="First rows">
          <table class="data-rows">
            <thead>
              <tr>
                {header.map((title, column) => (
                  <th key={column} scope="col">
                    {title || column + 1}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {body.map((cells, row) => (
                <tr key={row}>
                  {cells.map((cell, column) => (
                    <td key={column}>{cell}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </Scroller>
      )}
      {preview.notes.map((note) => (
        <p key={note} class="note">
          {note}
        </p>
      ))}
    </>
  );
}
