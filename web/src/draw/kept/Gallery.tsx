import { useMemo, useState } from "preact/hooks";
import { Alert } from "../../ui/Alert";
import { FileButton } from "../../ui/files";
import { count } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { Picture } from "../../ui/Picture";
import { useAction } from "../../ui/useAction";
import { drawings, exportDrawings, importDrawings } from "./drawings";
import { ShelfNotes } from "./ShelfNotes";

const AT_ONCE = 60;

function Thumbnail({ pixels }: { pixels: Uint8Array }) {
  const tensor = useMemo(() => ({ shape: [28, 28], data: pixels }), [pixels]);
  return <Picture plain tensor={tensor} limit={255} label="A kept drawing" />;
}

/** The kept drawings, the newest first. */
export function Gallery() {
  const all = drawings.items.value;
  const [shown, setShown] = useState(AT_ONCE);
  const { news, error, attempt } = useAction();
  return (
    <section class="card kept-drawings" aria-labelledby="kept-drawings">
      <header class="row">
        <h2 id="kept-drawings">
          Your drawings {all.length > 0 && <small class="note">{count(all.length)}</small>}
        </h2>
      </header>
      {all.length ? (
        <ul class="kept-gallery">
          {all
            .slice(-shown)
            .toReversed()
            .map((drawing) => (
              <li key={drawing.id}>
                <Thumbnail pixels={drawing.pixels} />
                <b>{drawing.label}</b>
                <button
                  type="button"
                  class="quiet"
                  aria-label={`Delete this ${drawing.label}`}
                  onClick={() => attempt(() => drawings.remove([drawing]))}
                >
                  <Icon name="close" />
                </button>
              </li>
            ))}
        </ul>
      ) : (
        <p class="note why-invitation">
          Under the pad, say what a digit was and keep it. Drawings stay in this browser.
        </p>
      )}
      <div class="row kept-tools">
        {all.length > shown && (
          <button type="button" onClick={() => setShown(shown + 5 * AT_ONCE)}>
            Show more
          </button>
        )}
        <button type="button" disabled={!all.length} onClick={() => attempt(exportDrawings)}>
          <Icon name="download" /> Export
        </button>
        <FileButton
          input={{ accept: ".npz" }}
          onFiles={([file]) => file && attempt(() => importDrawings(file))}
        >
          Import
        </FileButton>
        <button
          type="button"
          disabled={!all.length}
          onClick={() => attempt(() => drawings.remove(all))}
        >
          <Icon name="trash" /> Delete all
        </button>
      </div>
      <p class={news ? "note" : "visually-hidden"} role="status">
        {news}
      </p>
      <Alert>{error}</Alert>
      <ShelfNotes shelf={drawings} />
    </section>
  );
}
