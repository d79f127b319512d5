import "./kept.css";
import { useEffect, useState } from "preact/hooks";
import { Alert } from "../../ui/Alert";
import { earlier } from "../../ui/ink";
import type { Subject } from "../reading";
import { several, useAction } from "./common";
import { drawings, keep } from "./drawings";

function showTuning(): void {
  const panel = document.getElementById("kept-models");
  panel?.scrollIntoView({ block: "center" });
  panel?.focus({ preventScroll: true });
}

/** "That was a 7": keeps the digit, with the label that it should have. */
export function Correction({ subject }: { subject?: Subject }) {
  const [stated, setStated] = useState<number | null>(null);
  const { news, error, act } = useAction();
  useEffect(() => {
    setStated(null);
    act(async () => {});
  }, [earlier.value, subject?.index]);
  const label = stated ?? Math.min(subject?.best ?? 7, 9);
  const kept = drawings.items.value.length;
  return (
    <>
      <div class="row kept-correction">
        <label class="row">
          That was {label === 8 ? "an" : "a"}
          <select
            value={label}
            disabled={!subject}
            onChange={({ currentTarget }) => setStated(Number(currentTarget.value))}
          >
            {Array.from({ length: 10 }, (_, digit) => (
              <option key={digit}>{digit}</option>
            ))}
          </select>
        </label>
        <button
          type="button"
          disabled={!subject}
          onClick={() => subject && act(() => keep(subject, label))}
        >
          Keep it
        </button>
      </div>
      <p class="note kept-news">
        <span role="status">{news}</span>{" "}
        {kept ? (
          <button type="button" onClick={showTuning}>
            Fine-tune on {several(kept, "drawing")}
          </button>
        ) : (
          "Misread? Teach the model your hand."
        )}
      </p>
      <Alert>{error}</Alert>
    </>
  );
}
