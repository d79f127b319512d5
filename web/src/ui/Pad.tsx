import "./pad.css";
import { effect } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Icon } from "./Icon";
import {
  earlier,
  extend,
  ink,
  PAD,
  type Point,
  penDown,
  type Stroke,
  sampleDigit,
  setInk,
  undo,
} from "./ink";
import { colour } from "./theme";

function paint(canvas: HTMLCanvasElement): void {
  const width = Math.round(canvas.getBoundingClientRect().width * devicePixelRatio);
  const scale = width / PAD.width;
  if (canvas.width !== width) {
    canvas.width = width;
    canvas.height = Math.round(PAD.height * scale);
  }
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.setTransform(scale, 0, 0, scale, 0, 0);
  pen.clearRect(0, 0, PAD.width + 1, PAD.height + 1);
  pen.lineWidth = PAD.pen;
  pen.lineCap = pen.lineJoin = "round";
  pen.strokeStyle = colour("text");
  pen.beginPath();
  for (const stroke of ink.value) {
    const [x = 0, y = 0] = stroke[0] ?? [];
    pen.moveTo(x - 0.01, y); // so that a tap leaves a dot
    for (const point of stroke) pen.lineTo(...point);
  }
  pen.stroke();
}

/** Keeps the canvas showing the ink, sharply, whatever its size and the screen's pixel ratio. */
function keepPainted(canvas: HTMLCanvasElement): () => void {
  const repaint = () => paint(canvas);
  const observer = new ResizeObserver(repaint);
  observer.observe(canvas);
  addEventListener("resize", repaint); // zooming changes the ratio but perhaps not the size
  const dispose = effect(repaint);
  return () => {
    observer.disconnect();
    removeEventListener("resize", repaint);
    dispose();
  };
}

interface Props {
  /** Laid over the pad, which it fills: boxes, a photo. It lets the pen through. */
  children?: ComponentChildren;
  /** Shown while the pad is blank. */
  hint?: string;
  /** More buttons, after Undo and Clear. */
  tools?: ComponentChildren;
  /** Called when Clear is pressed, for a view that shows more than ink. */
  onClear?: () => void;
}

export function Pad({ children, hint = "Draw a digit here", tools, onClear }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  /** The event that began the stroke being drawn, and the drawing as that stroke last left it. */
  const pen = useRef<{ down: PointerEvent; drawn: Stroke[] } | null>(null);
  useEffect(() => keepPainted(canvas.current as HTMLCanvasElement), []);

  const place = ({ clientX, clientY }: PointerEvent): Point => {
    const { left, top, width } = (canvas.current as HTMLCanvasElement).getBoundingClientRect();
    const inUnits = (pixels: number, end: number) =>
      Math.max(0, Math.min(end, Math.round((pixels * PAD.width * 10) / width) / 10));
    return [inUnits(clientX - left, PAD.width), inUnits(clientY - top, PAD.height)];
  };
  const onPointerDown = (event: PointerEvent) => {
    if (event.button !== 0) return;
    if (pen.current?.drawn === ink.value && pen.current.down.pointerId !== event.pointerId) {
      // A second finger is ignored, but a stylus takes over from the palm that landed before it.
      if (event.pointerType !== "pen") return;
      undo();
    }
    penDown.value = true;
    setInk([...ink.value, [place(event)]]);
    pen.current = { down: event, drawn: ink.value };
    if (event.isTrusted) canvas.current?.setPointerCapture(event.pointerId);
  };
  const onPointerMove = (event: PointerEvent) => {
    // Undo or Clear in the middle of a stroke ends it.
    if (event.pointerId !== pen.current?.down.pointerId || pen.current.drawn !== ink.value) return;
    const between = event.getCoalescedEvents?.() ?? [];
    extend((between.length ? between : [event]).map(place));
    pen.current.drawn = ink.value;
  };
  const lift = (event?: PointerEvent) => {
    if (event && event.pointerId !== pen.current?.down.pointerId) return;
    pen.current = null;
    penDown.value = false;
  };
  useEffect(() => lift, []);
  const clear = () => {
    if (ink.value.length) setInk([]);
    onClear?.();
  };

  return (
    <div class="pad">
      <div class="pad-surface">
        <canvas
          ref={canvas}
          data-testid="pad"
          role="img"
          aria-label="Drawing pad. Without a pointer, use the sample digits below."
          onPointerDown={onPointerDown}
          onPointerMove={onPointerMove}
          onPointerUp={lift}
          onPointerCancel={lift}
          onLostPointerCapture={lift}
          onContextMenu={(event) => event.preventDefault()}
        />
        {!ink.value.length && hint && <p class="pad-hint">{hint}</p>}
        <div class="pad-overlay">{children}</div>
      </div>
      <div class="row">
        <button type="button" aria-disabled={!earlier.value.length} onClick={undo}>
          <Icon name="undo" /> Undo
        </button>
        <button type="button" data-testid="clear" onClick={clear}>
          <Icon name="trash" /> Clear
        </button>
        {tools}
      </div>
      <fieldset class="pad-samples">
        <legend class="note">Or use a sample</legend>
        {Array.from({ length: 10 }, (_, digit) => (
          <button
            key={digit}
            type="button"
            aria-label={`Sample digit ${digit}`}
            onClick={() => setInk(sampleDigit(digit))}
          >
            {digit}
          </button>
        ))}
      </fieldset>
    </div>
  );
}
