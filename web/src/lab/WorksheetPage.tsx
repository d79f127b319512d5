import "./worksheet.css";
import { useEffect, useState } from "preact/hooks";
import type { SheetChoice } from "../python/api";
import { useAnswer } from "../python/useAnswer";
import { reader } from "../python/worker";
import { navigate, route } from "../shell/route";
import { Alert } from "../ui/Alert";
import { Icon } from "../ui/Icon";
import { Choice } from "./Choice";
import { type Face, Sheet } from "./Sheet";

const SIZES: Record<string, string> = {
  small: "Small: 2-2-2",
  medium: "Medium: 3-3-2",
  large: "Large: 3-4-3",
};
const LOSSES: Record<string, string> = {
  "squared-error": "Squared error",
  "cross-entropy": "Cross-entropy (calculator)",
};

type Settings = Omit<SheetChoice, "seed"> & { seed: number | string };

const queryOf = ({ seed, size, loss }: Settings) =>
  String(new URLSearchParams({ seed: String(seed), size, loss }));

function Share({ query }: { query: string }) {
  const link = new URL(`#/lab/worksheet?${query}`, location.href).href;
  const [copied, setCopied] = useState<{ link: string; worked: boolean } | null>(null);
  const outcome = copied?.link === link ? copied : null;
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(link);
      setCopied({ link, worked: true });
    } catch {
      setCopied({ link, worked: false });
    }
  };
  return (
    <>
      <button type="button" onClick={copy}>
        <Icon name={outcome?.worked ? "check" : "link"} /> Copy link
      </button>
      <span class="note sheet-link" role="status">
        {outcome && (outcome.worked ? "Copied." : `Copy this: ${link}`)}
      </span>
    </>
  );
}

export function WorksheetPage() {
  const { query } = route.value;
  const { value: sheet, error } = useAnswer(
    () => reader.call("lab.sheets.make", { query }),
    [query, reader.generation.value],
  );
  const [showKey, setShowKey] = useState(false);
  const [printing, setPrinting] = useState<{ face: Face } | null>(null);
  useEffect(() => {
    if (!printing) return;
    addEventListener("afterprint", () => setPrinting(null), { once: true });
    print();
  }, [printing]);

  const choice = sheet?.choice ?? { seed: 1, size: "small", loss: "squared-error" };
  const choose = (change: Partial<Settings>) =>
    navigate(`#/lab/worksheet?${queryOf({ ...choice, ...change })}`);
  const face = printing?.face ?? (showKey ? "key" : "answers");
  return (
    <div class="stack">
      <section class="card sheet-controls" aria-labelledby="lab-sheets">
        <h1 id="lab-sheets">Worksheets</h1>
        <div class="row">
          <label class="field">
            Seed
            <input
              inputMode="numeric"
              size={7}
              value={choice.seed}
              onChange={({ currentTarget }) => choose({ seed: currentTarget.value })}
            />
          </label>
          <Choice
            label="Size"
            value={choice.size}
            options={Object.keys(SIZES)}
            name={(size) => SIZES[size] ?? size}
            onChoose={(size) => choose({ size })}
          />
          <Choice
            label="Loss"
            value={choice.loss}
            options={Object.keys(LOSSES)}
            name={(loss) => LOSSES[loss] ?? loss}
            onChoose={(loss) => choose({ loss })}
          />
          <button type="button" onClick={() => choose({ seed: Math.floor(Math.random() * 1e5) })}>
            <Icon name="shuffle" /> New sheet
          </button>
        </div>
        {sheet && !error && (
          <div class="row">
            <button type="button" aria-pressed={showKey} onClick={() => setShowKey(!showKey)}>
              <Icon name="hint" /> Answer key
            </button>
            <button type="button" onClick={() => setPrinting({ face: "blank" })}>
              <Icon name="print" /> Print sheet
            </button>
            <button type="button" onClick={() => setPrinting({ face: "key" })}>
              <Icon name="print" /> Print key
            </button>
            <Share query={queryOf(choice)} />
          </div>
        )}
      </section>
      <Alert>{error}</Alert>
      {sheet && !error && <Sheet sheet={sheet} query={queryOf(choice)} face={face} />}
    </div>
  );
}
