import "./kept.css";
import { useEffect, useState } from "preact/hooks";
import { Alert } from "../../ui/Alert";
import { reveal } from "../../ui/focus";
import { several } from "../../ui/format";
import { earlier } from "../../ui/ink";
import { useAction } from "../../ui/useAction";
import type { Subject } from "../reading";
import { drawings, keep } from "./drawings";

/** "That was a 7": keeps the digit, with the label that it should have. */
export function Correction({ subject }: { subject?: Subject }) {
  const [stated, setStated] = useState<number | null>(null);
  const { news, error, attempt } = useAction();
  useEffect(() => {
    setStated(null);
    attempt(async () => {});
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
          onClick={() => subject && attempt(() => keep(subject, label))}
        >
          Keep it
        </button>
      </div>
      <p class="note kept-news">
        <span role="status">{news}</span>{" "}
        {kept ? (
          <button type="button" onClick={() => reveal("kept-models")}>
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
