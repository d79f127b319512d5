import "./forward.css";
import { useSignal } from "@preact/signals";
import type { Specimen } from "../../python/api";
import { count } from "../../ui/format";
import { ink } from "../../ui/ink";
import { type Cell, Picture } from "../../ui/Picture";
import { useFigure } from "../asking";
import { chooseExample, example, type Props } from "../digit";
import { prose } from "../maths/prose";
import { Numbers, num, tex } from "../maths/Tex";
import { Gallery } from "../parts/controls";
import { Figure, list, Sign, Tile } from "../parts/Figure";
import { Grid, Outline } from "../parts/Sheet";

const SIDE = 28;
const LENS = 7;
const STAGES = {
  drawn: "as drawn",
  crop: "fitted to a box",
  pen: "with an even pen",
  centre: "centred",
};

function Lens({ digit }: { digit: Specimen }) {
  const pointed = useSignal<Cell | null>(null);
  const grey = list(digit.grey);
  const edge = grey.findIndex((level, at) => at > grey.length / 3 && level > 60);
  const { row, column } = pointed.value ?? {
    row: Math.floor(Math.max(edge, 0) / SIDE),
    column: Math.max(edge, 0) % SIDE,
  };
  const i = row * SIDE + column;
  const corner = (middle: number) => Math.max(0, Math.min(SIDE - LENS, middle - (LENS >> 1)));
  const [top, left] = [corner(row), corner(column)];
  const data = Uint8Array.from({ length: LENS * LENS }, (_, at) => {
    return grey[(top + Math.floor(at / LENS)) * SIDE + left + (at % LENS)] ?? 0;
  });
  const point = (cell: Cell | null) => {
    if (cell) pointed.value = cell;
  };
  return (
    <>
      <div class="explain-tiles explain-lens">
        <Tile name="Grey levels" kind="input" shape={digit.grey.shape}>
          <div class="explain-overlaid">
            <Picture
              tensor={digit.grey}
              limit={255}
              label="The digit's grey levels"
              selected={{ row, column }}
              onPoint={point}
            />
            <Outline of={digit.grey.shape} row={top} column={left} size={LENS} />
          </div>
        </Tile>
        <Tile name="Inside the box" kind="input">
          <Grid
            tensor={{ shape: [LENS, LENS], data }}
            label="Grey levels round the chosen pixel"
            columns={LENS}
            marked={[(row - top) * LENS + column - left]}
            format={String}
            inky
          />
        </Tile>
        <div class="stack">
          {prose`Each pixel has a grey level, from 0 for blank paper to 255 for full ink. Dividing
          by 255 brings it between 0 and 1.

          The rows are then laid end to end, in one list $\x$. A small number at its foot picks one
          entry: $\x_0$ is the first. Counting from 0, row ${row} and column ${column} become entry $i$.`}
          <Numbers>{tex`i = ${SIDE} \times ${row} + ${column} = ${i}`}</Numbers>
          <div data-testid="pixel" data-grey={grey[i]} data-value={digit.inputs.data[i]}>
            <Numbers>
              {tex`\x_{${i}} = \frac{${grey[i]}}{255} = ${num(digit.inputs.data[i] ?? 0, "input")}`}
            </Numbers>
          </div>
        </div>
      </div>
      <Tile symbol="\x" name="The input: row after row" kind="input" shape={[1, grey.length]}>
        <Picture
          class="explain-strip"
          tensor={{ shape: [grey.length], data: digit.inputs.data }}
          limit={1}
          label="The input as one long row"
          selected={{ row: 0, column: i }}
          onPoint={(at) =>
            point(at && { row: Math.floor(at.column / SIDE), column: at.column % SIDE })
          }
        />
      </Tile>
    </>
  );
}

export function Pixels({ digit }: Props) {
  const gallery = useFigure("explain.digit.gallery", {});
  const stages = Object.entries(digit?.stages ?? {});
  return (
    <>
      <Figure
        title="A picture is a list"
        intro={prose`A network never sees ink, only numbers. Draw a digit, then point at a pixel
        (or use the arrow keys) to follow it into the list.`}
        answer={{ value: digit, busy: false }}
      >
        {(digit) => <Lens digit={digit} />}
      </Figure>
      <Figure title="Where the examples come from" answer={gallery}>
        {([images, train, test]) => (
          <>
            {prose`*MNIST* is a collection of handwritten digits, each with a *label* that says
            which digit it is. A network learns from ${count(train)} of them, and is tested on
            ${count(test)} others that it has never seen. These are test images that the network
            of the next chapters finds hard. Choose one to explain it.`}
            <Gallery
              noun="Test image"
              pictures={images}
              chosen={ink.value.length ? undefined : example.value % (images.shape[0] ?? 1)}
              onChoose={chooseExample}
            />
            {prose`MNIST's digits all have about the same size, place and thickness, so a drawing
            is made to match. ${stages.length ? "Here is yours." : "Draw one to see how."}`}
            <div class="explain-flow explain-stages">
              {stages.flatMap(([name, picture], index) => [
                index > 0 && <Sign key={index}>→</Sign>,
                <Tile key={name} name={STAGES[name as keyof typeof STAGES] ?? name}>
                  <Picture tensor={picture} limit={1} label={`Stage ${index + 1}`} />
                </Tile>,
              ])}
            </div>
          </>
        )}
      </Figure>
      <section class="card">
        <h2>The road ahead</h2>
        {prose`Nobody writes down the rule that turns this list into a digit. We fix only the
        rule's form, leave many numbers in it open, and let examples settle them. These open numbers
        are the *parameters*, and *training* repeats three moves.

        The *forward pass* turns the input into an answer, and scores how wrong it is:
        [neuron](#/explain/neuron), [layers](#/explain/layers), [activation](#/explain/activation)
        and [loss](#/explain/loss). The *backward pass* finds how each parameter affects that score:
        [chain rule](#/explain/chain-rule) and [backward](#/explain/backward). The
        [update](#/explain/update) moves each parameter a little, the way that helps.`}
      </section>
    </>
  );
}
