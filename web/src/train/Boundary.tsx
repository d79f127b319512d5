import "./boundary.css";
import { useMemo } from "preact/hooks";
import type { PlanePoints, Tensor } from "../python/api";
import { percent } from "../ui/format";
import { Picture } from "../ui/Picture";

interface Props {
  /** From −1, surely the first class, to +1, surely the second: `plane.boundary` in Python. */
  map: Tensor;
  points: PlanePoints;
  classes?: string[];
}

const DISC = "m-1 0a1 1 0 0 0 2 0a1 1 0 0 0-2 0";
const TRIANGLE = "m0-1.3l1.2 2.1h-2.4z";

/** A network's answer at every point of a plane, under the points that it learns from. */
export function Boundary({ map, points, classes = ["0", "1"] }: Props) {
  const paths = useMemo(() => {
    const place = (index: number) => (100 * (points.places.data[index] ?? 0)).toFixed(1);
    const marks = ["", ""];
    points.labels.data.forEach((label, i) => {
      marks[label] += `M${place(2 * i)} ${place(2 * i + 1)}${label ? TRIANGLE : DISC}`;
    });
    return marks;
  }, [points]);
  const describe = (_: unknown, value: number) =>
    `class ${classes[value > 0 ? 1 : 0]}, ${percent((1 + Math.abs(value)) / 2)} sure`;
  return (
    <figure class="boundary">
      <div>
        {/* A limit past the map's own keeps it paler than the points on it. */}
        <Picture
          tensor={map}
          scale="signed"
          limit={2.2}
          label="Decision boundary"
          describe={describe}
        />
        <svg viewBox="0 0 100 100" aria-hidden="true">
          {paths.map((path, label) => (
            <path key={label} class={`class-${label}`} d={path} />
          ))}
        </svg>
      </div>
      <figcaption class="note">
        {[DISC, TRIANGLE].map((mark, label) => (
          <span key={label}>
            <svg viewBox="-1.5 -1.5 3 3" aria-hidden="true">
              <path class={`class-${label}`} d={`M0 0${mark}`} />
            </svg>
            class {classes[label]}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
