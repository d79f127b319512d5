import "./network.css";
import { useMemo, useRef, useState } from "preact/hooks";
import type { ChosenNeuron, OpenLayer } from "../../python/api";
import { useAnswer } from "../../python/useAnswer";
import { reader } from "../../python/worker";
import { Alert } from "../../ui/Alert";
import { count } from "../../ui/format";
import { Legend, Picture } from "../../ui/Picture";
import { BLANK } from "../Input";
import type { Held } from "../model";
import { later } from "../turns";
import { type PanelProps, useFollowed } from "./following";
import { Layer } from "./Layer";
import { Links } from "./Links";
import { Neuron } from "./Neuron";

/** What is open and selected. It means nothing in a network of another shape. */
interface Focus {
  net?: string;
  opened?: OpenLayer | null;
  chosen?: ChosenNeuron | null;
  /** The output whose connections are traced, if the user has selected one. */
  output?: number;
}
const UNFOCUSED: Focus = {};

/** The network, lit up by the digit. */
export function Network(props: PanelProps) {
  const { model } = props;
  const panel = useRef<HTMLElement>(null);
  const subject = useFollowed(props, panel);
  const [wanted, setWanted] = useState(UNFOCUSED);
  const focus = wanted.net === model?.net ? wanted : UNFOCUSED;
  const refocus = (change: Focus) => setWanted({ ...focus, ...change, net: model?.net });

  const light = async ({ id, classes }: Held) => {
    const { pixels = BLANK, best = 0 } = subject ?? {};
    const { opened, chosen } = focus;
    const label = focus.output ?? best;
    const question = { model: id, pixels, label, opened, chosen };
    const lit = await later(() => reader.call("draw.inside.network", question));
    return { ...lit, pixels, classes, opened, answer: subject && classes[label] };
  };
  const {
    value: lit,
    error,
    busy,
  } = useAnswer(model ? () => light(model) : null, [model, subject, focus]);

  const diagram = useMemo(
    () =>
      lit && (
        <div
          class={[
            "why-diagram",
            lit.opened ? "has-open" : "",
            lit.answer ? "" : "blank",
            lit.layers.length > 10 ? "deep" : "",
          ].join(" ")}
        >
          <div class="why-layer why-source">
            <p class="why-title">
              <b>input</b> <small>28×28</small>
            </p>
            <div class="why-units">
              <span data-unit={0}>
                <Picture plain tensor={lit.pixels} limit={1} label="The input" />
              </span>
            </div>
          </div>
          {lit.layers.map((layer, index) => (
            <Layer
              key={index}
              layer={layer}
              index={index}
              classes={lit.classes}
              page={lit.opened?.layer === index ? lit.opened.page : undefined}
              selected={focus.chosen?.layer === index ? focus.chosen.unit : undefined}
              onOpen={(page) => refocus({ opened: page === null ? null : { layer: index, page } })}
              onSelect={(unit) =>
                refocus({
                  chosen: { layer: index, unit, place: null },
                  output: layer.kind === "classes" ? unit : focus.output,
                })
              }
            />
          ))}
          {!lit.opened && <Links layers={lit.layers} chosen={focus.chosen} resting={!lit.answer} />}
        </div>
      ),
    [lit, focus],
  );
  const { chosen } = focus;
  return (
    <section ref={panel} class="card draw-wide why-network" aria-labelledby="why-network">
      <header class="row spread">
        <h2 id="why-network">
          Inside the network{" "}
          {model && <small class="note">{count(model.parameters)} parameters</small>}
        </h2>
        <Legend />
      </header>
      {diagram || <p class="empty why-waiting">The network appears once Python is ready.</p>}
      {lit?.neuron && chosen ? (
        <Neuron
          neuron={lit.neuron}
          layers={lit.layers}
          classes={lit.classes}
          answer={lit.answer}
          onChoose={(chosen) => refocus({ chosen, output: chosen ? focus.output : undefined })}
        />
      ) : (
        <p class="note">
          Each layer shows its neurons that matter most. Lines are as thick as they matter to the
          answer: solid for it, dashed against. Select a neuron for its arithmetic, or a layer’s
          name for all of it.
        </p>
      )}
      <Alert>{!busy && error}</Alert>
    </section>
  );
}
