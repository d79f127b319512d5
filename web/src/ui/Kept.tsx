// What every list of kept things shows besides the things.

import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Alert } from "./Alert";
import { catchFocus, focusOn } from "./focus";
import { several } from "./format";
import { Icon } from "./Icon";
import type { Unread } from "./store";

/** What has been deleted in this visit, the latest last, each with what brings it back. */
export const openBin = () => signal<{ what: string; restore: () => unknown }[]>([]);

/** Offers to take back the latest deletion. It takes the focus that the deleted thing had. */
export function Deleted({ bin }: { bin: ReturnType<typeof openBin> }) {
  const last = bin.value.at(-1);
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => catchFocus(button.current), [last]);
  const restore = () => {
    bin.value = bin.value.slice(0, -1);
    if (!bin.value.length) focusOn(button.current?.closest(".card")?.querySelector("h2"));
    last?.restore();
  };
  return (
    <div role="status" class="remarks">
      {last && (
        <div class="callout">
          <p>Deleted {last.what}.</p>
          <button ref={button} type="button" onClick={restore}>
            <Icon name="undo" /> Restore
          </button>
        </div>
      )}
    </div>
  );
}

interface Props extends Unread {
  noun: string;
  onRemove: (keys: string[]) => void;
}

/** Stored records that this release cannot show. Only the user ever removes one. */
export function Unreadable({ newer, damaged, noun, onRemove }: Props) {
  const these = (n: number) => `${several(n, `kept ${noun}`)} ${n === 1 ? "is" : "are"}`;
  return (
    <>
      <Alert>
        {newer > 0 && `${these(newer)} from a newer pynn, and left untouched. Reload to update.`}
      </Alert>
      <Alert action={{ label: "Remove damaged", run: () => onRemove(damaged) }}>
        {damaged.length > 0 && `${these(damaged.length)} damaged, and cannot be opened.`}
      </Alert>
    </>
  );
}
