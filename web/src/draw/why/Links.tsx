import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ChosenNeuron, LitLayer } from "../../python/api";
import { number } from "../../ui/format";
import { penDown } from "../../ui/ink";

interface Props {
  layers: LitLayer[];
  chosen?: ChosenNeuron | null;
  /** With no digit nothing flows, and every connection is drawn alike. */
  resting: boolean;
}

/** Where each place for a unit lies, layer by layer, measured from the corner of `svg`. */
function measure(svg: SVGSVGElement): DOMRect[][] {
  const origin = svg.getBoundingClientRect();
  return columnsOf(svg).map((units) =>
    units.map((unit) => {
      const { x, y, width, height } = unit.getBoundingClientRect();
      return new DOMRect(x - origin.x, y - origin.y, width, height);
    }),
  );
}

const layersOf = (svg: SVGSVGElement) => [
  ...(svg.parentElement?.querySelectorAll(".why-layer") ?? []),
];
const columnsOf = (svg: SVGSVGElement) =>
  layersOf(svg).map((layer) => [...layer.querySelectorAll<HTMLElement>("[data-unit]")]);

/** A curve from one unit to another: rightwards, or downwards where the layers are stacked. */
function curve(from: DOMRect, to: DOMRect, downwards: boolean): string {
  const [x, y] = [
    (box: DOMRect) => box.x + box.width / 2,
    (box: DOMRect) => box.y + box.height / 2,
  ];
  if (downwards) {
    const middle = (from.bottom + to.top) / 2;
    return `M${x(from)} ${from.bottom}C${x(from)} ${middle} ${x(to)} ${middle} ${x(to)} ${to.top}`;
  }
  const middle = (from.right + to.left) / 2;
  return `M${from.right} ${y(from)}C${middle} ${y(from)} ${middle} ${y(to)} ${to.left} ${y(to)}`;
}

interface Line {
  d: string;
  /** From −1 to 1: its influence, as a share of the strongest between the same two layers. */
  share: number;
  selected: boolean;
  title?: string;
}

/** Lines that look alike as one path. A hundred separate ones would hold up a moving pen. */
function bundled(lines: Line[]): Line[] {
  const bundles = new Map<string, Line>();
  for (const { d, share, selected } of lines) {
    const rounded = (Math.sign(share) * (Math.ceil(Math.abs(share) * 6) - 0.5)) / 6;
    const key = `${rounded} ${selected}`;
    bundles.set(key, { d: (bundles.get(key)?.d ?? "") + d, share: rounded, selected });
  }
  return [...bundles.values()].sort((a, b) => Math.abs(a.share) - Math.abs(b.share));
}

/** The strongest connections, laid behind the layers that it follows in the document. */
export function Links({ layers, chosen, resting }: Props) {
  const svg = useRef<SVGSVGElement>(null);
  const [layout, setLayout] = useState({ places: [] as DOMRect[][], downwards: false });
  const [slots, setSlots] = useState<number[][]>([]);

  // Places move only when the layout does; which unit has which place changes with the drawing.
  useLayoutEffect(() => {
    const element = svg.current as SVGSVGElement;
    const observer = new ResizeObserver(() => {
      const { flexDirection } = getComputedStyle(element.parentElement ?? element);
      setLayout({ places: measure(element), downwards: flexDirection === "column" });
    });
    for (const layer of layersOf(element)) observer.observe(layer);
    return () => observer.disconnect();
  }, [layers.map(({ kind, units }) => kind + units.length).join()]);
  useLayoutEffect(() => {
    const columns = columnsOf(svg.current as SVGSVGElement);
    setSlots(columns.map((units) => units.map((unit) => Number(unit.dataset.unit))));
  }, [layers]);

  const { places, downwards } = layout;
  const place = (column: number, unit: number) =>
    places[column]?.[slots[column]?.indexOf(unit) ?? -1];

  function wiring({ specs }: LitLayer, index: number): string[] {
    const oneToOne = index > 0 && specs[0]?.startsWith("maxpool");
    const [sources = [], targets = []] = places.slice(index);
    return sources.flatMap((from, i) =>
      targets.map((to, j) => (oneToOne && i !== j ? "" : curve(from, to, downwards))),
    );
  }

  function lines({ links }: LitLayer, index: number): Line[] {
    const strongest = Math.abs(links[0]?.[2] ?? 1);
    return links.toReversed().flatMap(([source, target, value]) => {
      const [from, to] = [place(index, source), place(index + 1, target)];
      if (!from || !to) return [];
      const selected =
        (chosen?.layer === index && chosen.unit === target) ||
        (chosen?.layer === index - 1 && chosen.unit === source);
      const title = `${source} → ${target}: ${number(value)}`;
      return { d: curve(from, to, downwards), share: value / strongest, selected, title };
    });
  }

  const all = resting ? [] : layers.flatMap(lines);
  return (
    <svg ref={svg} class="why-links" aria-hidden="true">
      {resting && <path class="resting" d={layers.flatMap(wiring).join("")} />}
      {(penDown.value ? bundled(all) : all).map(({ d, share, selected, title }, key) => (
        <path
          key={key}
          d={d}
          class={share < 0 ? "against" : undefined}
          stroke-width={`${(0.5 + 3.5 * Math.abs(share)) / 16}em`}
          opacity={selected ? 1 : (0.2 + 0.6 * Math.abs(share)) * (chosen ? 0.35 : 1)}
        >
          <title>{title}</title>
        </path>
      ))}
    </svg>
  );
}
