import "./source.css";
import type { Excerpt } from "../../python/api";

/** Lines of pynn itself, with those that did the work picked out. */
export function Source({ excerpts }: { excerpts: Excerpt[] }) {
  return (
    <div class="explain-source" data-testid="source">
      {excerpts.map(({ file, first, lines, lit }) => (
        <figure key={`${file}${first}`}>
          <figcaption>{file}</figcaption>
          <pre>
            {lines.map((line, index) => {
              const Line = lit.includes(first + index) ? "mark" : "span";
              return (
                <Line key={index} data-line={first + index}>
                  <code>{line}</code>
                </Line>
              );
            })}
          </pre>
        </figure>
      ))}
    </div>
  );
}
