// What running code leaves behind: its printed text, and the error that stopped it.

import type { Fault } from "../python/api";
import { Prose } from "./Prose";
import { titleOf } from "./syllabus";

export function Printed({ text }: { text: string }) {
  if (!text) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <pre class="lab-printed" data-testid="printed" tabIndex={0}>
      {text}
    </pre>
  );
}

/** `cell` is the one on show. Lines in any other link to their exercise. */
export function Traceback({ fault, cell }: { fault: Fault; cell?: string }) {
  return (
    <div class="lab-fault" role="alert">
      {fault.trace.map((place, index) => (
        <p key={index} class="lab-place">
          <span>
            {place.cell !== cell && <a href={`#/lab/${place.cell}`}>{titleOf(place.cell)}</a>} line{" "}
            {place.line}
            {place.function && `, in ${place.function}`}
          </span>{" "}
          <code>{place.code}</code>
        </p>
      ))}
      <p class="lab-error">{fault.message.replaceAll("`", "")}</p>
      {fault.shapes && <p>Here {fault.shapes}.</p>}
      {fault.advice && (
        <p>
          <Prose text={fault.advice} />
        </p>
      )}
    </div>
  );
}
