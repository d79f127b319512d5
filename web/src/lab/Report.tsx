// A verdict: which output is wrong, the likely slip, and expected beside actual.

import type { Finding, Tensor, Verdict } from "../python/api";
import { rows } from "../python/tensor";
import { fixed, number } from "../ui/format";
import { Icon, type IconName } from "../ui/Icon";
import { Printed, Traceback } from "./Output";
import { Prose } from "./Prose";

export const STATUSES: Record<Verdict["status"], { word: string; icon: IconName }> = {
  passed: { word: "Passed", icon: "check" },
  failed: { word: "Not right yet", icon: "close" },
  unfinished: { word: "Half done", icon: "pen" },
  "not started": { word: "Not started", icon: "pen" },
};

/** A shape as NumPy writes it, or nothing for a single number. */
const tuple = (shape: number[]) =>
  shape.length ? `(${shape.join(", ")}${shape.length === 1 ? "," : ""})` : "";
/** To four decimals, without trailing zeros. */
function short(value: number): string {
  const plain = Math.abs(value) >= 1e-3 && Math.abs(value) < 1e3;
  return plain ? fixed(value, 4).replace(/\.?0+$/, "") : number(value, 4);
}

function Matrix({
  title,
  tensor,
  wrong,
}: {
  title: string;
  tensor: Tensor;
  wrong?: Tensor | null;
}) {
  const columns = tensor.shape[1] ?? 1;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div class="lab-matrix" tabIndex={0}>
      <table>
        <caption>{title}</caption>
        <tbody>
          {rows(tensor).map(({ data }, i) => (
            <tr key={i}>
              {Array.from(data, (value, j) => (
                <td key={j}>
                  {wrong?.data[i * columns + j] ? <mark>{short(value)}</mark> : short(value)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function FindingCard({ finding, cell }: { finding: Finding; cell: string }) {
  const { problem, slips, comparison, fault, inputs } = finding;
  return (
    <li class="stack">
      <h3>
        <Prose text={problem} />
      </h3>
      {fault && <Traceback fault={fault} cell={cell} />}
      {slips.map(({ name, text }) => (
        <p key={text} class="lab-slip" data-slip={name}>
          <Icon name="hint" />
          <span>
            <b>Likely slip.</b> <Prose text={text} />
          </span>
        </p>
      ))}
      {comparison && (
        <div class="lab-matrices">
          <Matrix
            title={`Expected ${tuple(comparison.expected_shape)}`}
            tensor={comparison.expected}
          />
          <Matrix
            title={`Actual ${tuple(comparison.actual_shape)}`}
            tensor={comparison.actual}
            wrong={comparison.wrong}
          />
        </div>
      )}
      {comparison?.evidence && (
        <p class="note">
          <Prose text={comparison.evidence} />
        </p>
      )}
      {Object.keys(inputs).length > 0 && (
        <details>
          <summary class="note">The inputs</summary>
          <div class="lab-matrices">
            {Object.entries(inputs).map(([name, tensor]) => (
              <Matrix key={name} title={name} tensor={tensor} />
            ))}
          </div>
        </details>
      )}
    </li>
  );
}

export function Headline({ verdict }: { verdict: Verdict }) {
  const { word, icon } = STATUSES[verdict.status];
  const right = verdict.right.map((name) => (name.includes(" ") ? name : `\`${name}\``)).join(", ");
  return (
    <div class="lab-headline" data-status={verdict.status}>
      <Icon name={icon} />
      <div>
        <h2>{word}</h2>
        <p class={verdict.findings.length ? "visually-hidden" : undefined}>
          <Prose text={verdict.summary} />
        </p>
        {right && (
          <p>
            Right so far: <Prose text={right} />.
          </p>
        )}
      </div>
    </div>
  );
}

export function Details({ verdict }: { verdict: Verdict }) {
  return (
    <>
      {verdict.findings.length > 0 && (
        <ol class="lab-findings">
          {verdict.findings.map((finding, index) => (
            <FindingCard key={index} finding={finding} cell={verdict.exercise} />
          ))}
        </ol>
      )}
      {verdict.notes.map((note) => (
        <p key={note} class="callout">
          <span>
            <Prose text={note} />
          </span>
        </p>
      ))}
      {verdict.printed && <h3>Printed on the first call</h3>}
      <Printed text={verdict.printed} />
    </>
  );
}
