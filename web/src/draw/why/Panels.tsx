// Everything below the reading. It is fetched after the pad, which need not wait for it.

import "./why.css";
import { Gallery } from "../kept/Gallery";
import { Tuning } from "../kept/Tuning";
import type { Held } from "../model";
import type { Subject } from "../reading";
import { Evidence } from "./Evidence";
import { Neighbours } from "./Neighbours";
import { Network } from "./Network";

export { Correction } from "../kept/Correction";

export function Panels({ model, subject }: { model?: Held; subject?: Subject }) {
  return (
    <>
      <Network model={model} subject={subject} />
      <Evidence model={model} subject={subject} />
      <Neighbours model={model} subject={subject} />
      <Gallery />
      <Tuning />
    </>
  );
}
