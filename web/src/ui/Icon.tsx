/** Outlines on a 24×24 grid. */
const PATHS = {
  play: "M7 4.5v15L19.5 12z",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  step: "M6 5.5v13L15 12zM18.5 5v14",
  stop: "M6 6h12v12H6z",
  reset: "M4.5 12a7.5 7.5 0 1 0 2.4-5.5L4 9m0-5v5h5",
  undo: "M9 14 4 9l5-5M4 9h10.5a5.5 5.5 0 0 1 0 11H11",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5m4-5v5",
  close: "M6 6l12 12M18 6 6 18",
  check: "M4.5 12.5l5 5 10-11",
  plus: "M12 5v14M5 12h14",
  left: "M15 5l-7 7 7 7",
  right: "M9 5l7 7-7 7",
  down: "M5 9l7 7 7-7",
  download: "M12 4v11m-5-5 5 5 5-5M5 20h14",
  upload: "M12 16V5m-5 5 5-5 5 5M5 20h14",
  link: "M10 14l4-4M11 7l1.5-1.5a4.2 4.2 0 0 1 6 6L17 13m-4 4-1.5 1.5a4.2 4.2 0 0 1-6-6L7 11",
  image: "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15.5 9h.01",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 16.5a3.2 3.2 0 1 0 0-6.4 3.2 3.2 0 0 0 0 6.4",
  pen: "M4 20l1-4L16.5 4.5l3 3L8 19zM14 7l3 3",
  print: "M7 9V4h10v5M7 17H4V9h16v8h-3M7 14h10v6H7z",
  code: "M8 7l-5 5 5 5m8-10 5 5-5 5",
  shuffle: "M3 7h4l9 10h5m-3-3 3 3-3 3M3 17h4l2.5-2.8M21 7h-5l-2.5 2.8M18 4l3 3-3 3",
  hint: "M9.5 21h5M9 17v-1.5a6.5 6.5 0 1 1 6 0V17z",
  warning: "M12 4 2.5 20h19zM12 10v4m0 3h.01",
  sun: "M12 16a4 4 0 1 0 0-8 4 4 0 0 0 0 8M12 2v2m0 16v2M2 12h2m16 0h2M5 5l1.4 1.4m11.2 11.2L19 19M5 19l1.4-1.4M17.6 6.4 19 5",
  moon: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5",
};
const SOLID = ["play", "pause", "step", "stop"];

export type IconName = keyof typeof PATHS;

/** Decoration only: the button or text beside it carries the name. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} fill={SOLID.includes(name) ? "currentColor" : "none"} />
    </svg>
  );
}
