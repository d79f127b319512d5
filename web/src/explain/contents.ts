import type { ComponentType } from "preact";
import { Activation } from "./chapters/Activation";
import { Backward } from "./chapters/Backward";
import { ChainRule } from "./chapters/ChainRule";
import { Convolution } from "./chapters/Convolution";
import { Gamma } from "./chapters/Gamma";
import { Layers } from "./chapters/Layers";
import { Loss } from "./chapters/Loss";
import { Neuron } from "./chapters/Neuron";
import { Pixels } from "./chapters/Pixels";
import { Slips } from "./chapters/Slips";
import { Update } from "./chapters/Update";
import type { Props } from "./digit";

export interface Chapter {
  /** Its address is `#/explain/ID`. */
  id: string;
  short: string;
  title: string;
  Body: ComponentType<Props>;
  /** Lab exercises on the same idea. */
  exercises: string[];
}

const chapter = (
  id: string,
  short: string,
  title: string,
  Body: Chapter["Body"],
  ...exercises: string[]
): Chapter => ({ id, short, title, Body, exercises });

export const CHAPTERS = [
  chapter("pixels", "Pixels", "From ink to numbers", Pixels),
  chapter("neuron", "Neuron", "One neuron", Neuron, "dense-forward"),
  chapter("layers", "Layers", "A layer is a matrix product", Layers, "dense-forward"),
  chapter("activation", "Activation", "The bend between layers", Activation, "relu"),
  chapter("loss", "Loss", "How wrong is it?", Loss, "softmax", "cross-entropy"),
  chapter("chain-rule", "Chain rule", "The chain rule, on one neuron", ChainRule, "worksheet"),
  chapter("backward", "Backward", "Forwards, then backwards", Backward, "dense-backward"),
  chapter("update", "Update", "One weight learns", Update, "sgd", "training-loop"),
  chapter("gamma", "Gamma", "Γ: other ways to combine", Gamma, "gamma"),
  chapter("convolution", "Convolution", "A neuron that slides", Convolution),
  chapter("slips", "Slips", "The usual slips", Slips, "cross-entropy", "dense-backward"),
];
