import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ChosenNeuron, LitLayer } from "../../python/api";
import { number } from "../../ui/format";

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

  const place = (column: number, unit: number) =>
    layout.places[column]?.[slots[column]?.indexOf(unit) ?? -1];
  return (
    <svg ref={svg} class="why-links" aria-hidden="true">
      {layers.map(({ links, specs }, index) => {
        if (resting) {
          const oneToOne = index > 0 && specs[0]?.startsWith("maxpool");
          const [sources = [], targets = []] = layout.places.slice(index);
          const wires = sources.flatMap((from, i) =>
            targets.map((to, j) => (oneToOne && i !== j ? "" : curve(from, to, layout.downwards))),
          );
          return <path key={index} class="resting" d={wires.join("")} />;
        }
        const strongest = Math.abs(links[0]?.[2] ?? 1);
        return links.toReversed().map(([source, target, value], key) => {
          const [from, to] = [place(index, source), place(index + 1, target)];
          if (!from || !to) return null;
          const share = Math.abs(value) / strongest;
          const touches =
            (chosen?.layer === index && chosen.unit === target) ||
            (chosen?.layer === index - 1 && chosen.unit === source);
          return (
            <path
              key={key}
              d={curve(from, to, layout.downwards)}
              class={value < 0 ? "against" : undefined}
              stroke-width={0.5 + 3.5 * share}
              opacity={touches ? 1 : (0.2 + 0.6 * share) * (chosen ? 0.35 : 1)}
            >
              <title>{`${source} → ${target}: ${number(value)}`}</title>
            </path>
          );
        });
      })}
    </svg>
  );
}
