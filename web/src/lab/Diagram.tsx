const NAMES = ["x", "z → h", "y"];

/** A worksheet's network, with this many neurons in each of its three columns. */
export function Diagram({ layers }: { layers: number[] }) {
  const columns = layers.map((size, column) =>
    Array.from({ length: size }, (_, i) => ({
      x: 20 + 100 * column,
      y: 58 + (i - (size - 1) / 2) * (size > 3 ? 27 : 38),
    })),
  );
  const edges = columns.flatMap((column, index) =>
    column.flatMap((a) => (columns[index + 1] ?? []).map((b) => `M${a.x} ${a.y}L${b.x} ${b.y}`)),
  );
  const label = `${layers[0]} inputs, ${layers[1]} hidden neurons and ${layers[2]} outputs`;
  return (
    <svg class="sheet-diagram" viewBox="0 0 240 132" role="img" aria-label={label}>
      <path d={edges.join("")} />
      {columns.flat().map(({ x, y }) => (
        <circle key={`${x} ${y}`} cx={x} cy={y} r={9} />
      ))}
      {NAMES.map((name, column) => (
        <text key={name} x={20 + 100 * column} y={127}>
          {name}
        </text>
      ))}
      {[1, 2].map((layer) => (
        <text key={layer} x={100 * layer - 30} y={12}>
          W{layer}, b{layer}
        </text>
      ))}
    </svg>
  );
}
