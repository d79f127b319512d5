import { signal } from "@preact/signals";
import { Chart } from "../chart/Chart";
import type { Fault, ScratchOutput, Tensor } from "../python/api";
import { extent, rows } from "../python/tensor";
import { Legend, Picture } from "../ui/Picture";
import { Printed, Traceback } from "./Output";
import { ask, namesMnist, run } from "./runner";
import { Workbench } from "./Workbench";
import { allCode, kept } from "./work";

const outputs = signal<ScratchOutput[]>([]);
const ending = signal<{ fault: Fault | null; code: string } | null>(null);

const isText = (output?: ScratchOutput) => output && !output.pictures && !output.curves.length;

function runScratch(starter: string): void {
  const work = { scratch: starter, ...allCode() };
  const pieces: ScratchOutput[] = [];
  let due = false;
  const show = () => {
    due = false;
    outputs.value = [...pieces];
  };
  show();
  ending.value = null;
  run("scratch", namesMnist(work, "scratch"), async (wanted) => {
    const { fault } = await ask("lab.run.scratch_page", { work }, (piece: ScratchOutput) => {
      const before = isText(piece) && isText(pieces.at(-1)) ? pieces.pop()?.text : "";
      pieces.push({ ...piece, text: before + piece.text });
      if (!due) requestAnimationFrame(() => wanted() && show());
      due = true;
    });
    if (!wanted()) return;
    show();
    ending.value = { fault, code: work.scratch };
  });
}

function Pictures({ stack, title, note }: { stack: Tensor; title: string; note: string }) {
  const limit = extent(stack);
  const signed = stack.data.some((value) => value < 0);
  const [count = 1, height = 1, width = 1] = stack.shape;
  return (
    <figure class="stack">
      <figcaption class="row">
        <strong>{title}</strong> <span class="note">{note}</span>
        {signed && <Legend limit={limit} />}
      </figcaption>
      <div
        class={count > 1 ? "lab-gallery" : undefined}
        style={count > 1 ? {} : { maxWidth: `${Math.max(1, (16 * width) / height)}rem` }}
      >
        {rows(stack).map((tensor, index) => (
          <Picture
            key={index}
            tensor={tensor}
            limit={limit}
            scale={signed ? "signed" : "ink"}
            label={`${title || "Picture"}, ${index + 1} of ${count}`}
          />
        ))}
      </div>
    </figure>
  );
}

function Piece({ text, pictures, curves, note }: ScratchOutput) {
  if (pictures) return <Pictures stack={pictures} title={text} note={note} />;
  if (!curves.length) return <Printed text={text} />;
  const lines = curves.map(({ label, x, y }) => ({ label, x: x.data, y: y.data }));
  return (
    <Chart title={text || "Plot"} xLabel="x" lines={lines}>
      <span class="note">{note}</span>
    </Chart>
  );
}

export function ScratchPage({ starter }: { starter: string }) {
  const { fault, code } = ending.value ?? {};
  const blank = !outputs.value.length && !fault;
  return (
    <div class="lab-scratch">
      <div class="stack">
        <header>
          <h1>Scratch</h1>
          <p class="note">
            Any Python. <code>show(array)</code> draws a matrix or a stack of them, and{" "}
            <code>plot(y)</code> or <code>plot(a=y1, b=y2, x=x)</code> draws curves. Each run starts
            afresh.
          </p>
        </header>
        <Workbench
          name="scratch"
          title="Scratch"
          starter={starter}
          fault={code === kept.value.scratch?.text ? fault : null}
          onRun={() => runScratch(starter)}
        />
      </div>
      <section class="card" aria-labelledby="lab-output" data-testid="output">
        <h2 id="lab-output">Output</h2>
        {outputs.value.map((output, index) => (
          <Piece key={index} {...output} />
        ))}
        {fault && <Traceback fault={fault} cell="scratch" />}
        <p class={blank ? "empty" : "visually-hidden"} role="status">
          {ending.value && !fault && (blank ? "It ran, and printed nothing." : "Finished.")}
          {!ending.value && blank && "What the code prints and shows appears here."}
        </p>
      </section>
    </div>
  );
}
