import "./surface.css";
import { useEffect } from "preact/hooks";
import { Alert } from "../ui/Alert";
import { Bitmap } from "../ui/Bitmap";
import { FileButton, useDrop } from "../ui/files";
import { chance } from "../ui/format";
import { PAD, undo } from "../ui/ink";
import { Pad } from "../ui/Pad";
import { closePhoto, opening, openPhoto, photo, photoError } from "./photo";
import { pickDigit, type Reading } from "./reading";

/** With more digits than this, only the selected one's box has room for a label. */
const MOST_LABELS = 24;

/** Handles Ctrl+Z, and an image pasted anywhere. */
function useShortcuts(): void {
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const press = ({ ctrlKey, metaKey, shiftKey, key }: KeyboardEvent) => {
      if ((ctrlKey || metaKey) && !shiftKey && key.toLowerCase() === "z") undo();
    };
    const paste = (event: ClipboardEvent) => openPhoto([...(event.clipboardData?.files ?? [])]);
    addEventListener("keydown", press, { signal });
    addEventListener("paste", paste, { signal });
    return () => controller.abort();
  }, []);
}

interface Props {
  reading?: Reading;
  selected?: number;
}

/** A box round each digit. The list beside the prediction is their form for the keyboard. */
function Boxes({ reading, selected }: Props & { reading: Reading }) {
  const { width, height } = reading.photo?.image ?? PAD;
  const margin = reading.photo ? width / 200 : PAD.pen;
  const crowded = reading.digits.length > MOST_LABELS;
  const across = (x: number) => `${Math.max(0, (100 * x) / width)}%`;
  const down = (y: number) => `${Math.max(0, (100 * y) / height)}%`;
  return (
    <div class={crowded ? "draw-boxes crowded" : "draw-boxes"} aria-hidden="true">
      {reading.digits.map(
        ({ box: [left, top, right, bottom], text, confidence, runner_up }, index) => (
          <div
            key={index}
            class={index === selected ? "selected" : undefined}
            style={{
              left: across(left - margin),
              top: down(top - margin),
              right: across(width - right - margin),
              bottom: down(height - bottom - margin),
            }}
            onPointerDown={() => pickDigit(index)}
          >
            {(index === selected || !crowded) && (
              <span>
                <b>{text}</b>{" "}
                {text !== "?" && (
                  <small>{runner_up === null ? chance(confidence) : `or ${runner_up}`}</small>
                )}
              </span>
            )}
          </div>
        ),
      )}
    </div>
  );
}

/** The pad, and the ways to put an image on it. */
export function Surface({ reading, selected }: Props) {
  useShortcuts();
  const hovering = useDrop(({ files }) => openPhoto([...files]));
  const shown = photo.value;
  const { width, height } = shown?.image ?? PAD;
  const wide = width / height / (PAD.width / PAD.height);
  const tools = (
    <>
      <FileButton
        icon="image"
        onFiles={openPhoto}
        input={{ accept: "image/*", "data-testid": "image-input" }}
      >
        Image
      </FileButton>
      <span class="draw-camera">
        <FileButton
          icon="camera"
          onFiles={openPhoto}
          input={{ accept: "image/*", capture: "environment" }}
        >
          Camera
        </FileButton>
      </span>
    </>
  );
  return (
    <section class="card draw-surface" aria-label="Drawing">
      <Pad hint={shown ? "" : "Draw a digit, or a whole number"} tools={tools} onClear={closePhoto}>
        <div
          class={shown ? "draw-sheet photo" : "draw-sheet"}
          style={{ width: `${100 * Math.min(1, wide)}%`, height: `${100 / Math.max(1, wide)}%` }}
        >
          {shown && <Bitmap image={shown.image} label={shown.name} />}
          {reading && <Boxes reading={reading} selected={selected} />}
        </div>
        {(hovering || opening.value) && (
          <p class="draw-veil">{hovering ? "Drop the image to read it" : "Opening the image…"}</p>
        )}
      </Pad>
      <Alert>{photoError.value}</Alert>
    </section>
  );
}
