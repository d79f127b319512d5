import type { Signal } from "@preact/signals";
import type { NeuronView, Tastes } from "../../python/api";
import { Gallery } from "../parts/controls";

interface Props {
  view: NeuronView | Tastes;
  chosen: Signal<number | null>;
}

/** The weights of the hidden neurons that the digit excites most, to choose among. */
export function LivelyNeurons({ view, chosen }: Props) {
  return (
    <Gallery
      noun="Neuron"
      pictures={view.lively_weights}
      scale="signed"
      numbers={view.lively}
      chosen={view.neuron}
      onChoose={(number) => {
        chosen.value = number;
      }}
    />
  );
}
