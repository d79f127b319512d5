import { useRef } from "preact/hooks";
import type { LitLayer } from "../../python/api";
import { at, extent } from "../../python/tensor";
import { chance, number, percent, shape } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { Pager } from "../../ui/Pager";
import { Picture } from "../../ui/Picture";
import { signedColour } from "../../ui/scale";

/** Small pictures reach full colour at this share of their largest value. */
const BRIGHT = 0.7;

export function unitName({ kind }: LitLayer, unit: number, classes: string[]): string {
  if (kind === "classes") return `Output ${classes[unit]}`;
  return `${kind === "maps" ? "Map" : "Neuron"} ${unit}`;
}

/** `units` in an order that leaves those that were on show already where they were. */
function settle(before: number[], units: number[]): number[] {
  if (before.length !== units.length) return units;
  const newcomers = units.filter((unit) => !before.includes(unit));
  return before.map((unit) => (units.includes(unit) ? unit : (newcomers.shift() as number)));
}

interface Props {
  layer: LitLayer;
  index: number;
  classes: string[];
  /** The page on show, if the layer is open. */
  page?: number;
  selected?: number;
  onOpen: (page: number | null) => void;
  onSelect: (unit: number) => void;
}

export function Layer({ layer, index, classes, page, selected, onOpen, onSelect }: Props) {
  const { kind, units, levels, pictures, specs, pages } = layer;
  const open = page !== undefined;
  const order = useRef(units);
  order.current = open || kind === "classes" ? units : settle(order.current, units);
  const limit = extent(kind === "maps" && pictures ? pictures : levels) || 1;

  const face = (unit: number, place: number, level: number) => {
    if (kind === "classes") {
      return (
        <b class={level > 0.5 ? "lit" : undefined} style={{ "--share": percent(level || 0) }}>
          {classes[unit]}
        </b>
      );
    }
    if (!pictures) return <i style={{ background: signedColour(level, limit) }} />;
    const tensor = at(pictures, place);
    const end = BRIGHT * (kind === "maps" ? limit : extent(tensor));
    return (
      <span
        aria-hidden="true"
        style={kind === "weights" ? { "--level": Math.abs(level) / limit } : undefined}
      >
        <Picture plain tensor={tensor} scale="signed" limit={end} label="" />
        {kind === "weights" && <i class={level < 0 ? "negative" : undefined} />}
      </span>
    );
  };

  return (
    <div class={`why-layer ${kind}${open ? " open" : ""}${units.length <= 48 ? " few" : ""}`}>
      <button
        type="button"
        class="quiet why-title"
        title={specs.join(", ")}
        aria-expanded={open}
        onClick={() => onOpen(open ? null : 0)}
      >
        <b>{open ? specs.join(", ") : specs[0]?.replace(/^max|:.*/g, "")}</b>{" "}
        <small>{shape(layer.shape)}</small>
        {open && <Icon name="close" />}
      </button>
      <fieldset class="draw-choices why-units" aria-label={`Layer ${index + 1}: ${specs[0]}`}>
        {order.current.map((unit, slot) => {
          const place = units.indexOf(unit);
          const level = levels.data[place] ?? 0;
          const value = kind === "classes" ? chance(level, 1) : number(level);
          const name = `${unitName(layer, unit, classes)}:\n${kind === "maps" ? "up to " : ""}${value}`;
          return (
            <label key={slot} data-unit={unit} data-name={name}>
              <input
                type="radio"
                name={`why-layer-${index}`}
                aria-label={name}
                checked={unit === selected}
                onChange={() => onSelect(unit)}
              />
              {face(unit, place, level)}
            </label>
          );
        })}
      </fieldset>
      {open && (
        <Pager page={page} pages={pages} text={`${units[0]} to ${units.at(-1)}`} onTurn={onOpen} />
      )}
    </div>
  );
}
