import "./maths.css";
import { useLayoutEffect, useRef } from "preact/hooks";
import temml from "temml";
import type { Operand, Working } from "../../python/api";
import { number } from "../../ui/format";

export type Role = Operand["role"];

/** TeX with its backslashes left alone. */
export const tex = String.raw;

const SYMBOLS: Record<string, [Role, string]> = {
  x: ["input", "x"],
  T: ["input", "T"],
  w: ["weight", "w"],
  W: ["weight", "W"],
  b: ["bias", "b"],
  y: ["output", "y"],
  s: ["output", "s"],
  X: ["output", "X"],
  p: ["output", tex`\sigma`],
  L: ["loss", "L"],
  E: ["loss", "E"],
  G: ["gradient", "G"],
};

/** Every formula, here and in `pynn/explain`, names its symbols by these, and so colours them. */
const MACROS = {
  "\\role": tex`\class{explain-#1}{#2}`,
  // Brackets that a line may break within, which it may not within a true pair.
  "\\open": tex`\text{[}`,
  "\\close": tex`\text{]}`,
  "\\dd": tex`\frac{\partial #1}{\partial #2}`,
  "\\grad": tex`\role{gradient}{\dd{L}{#1}}`,
  ...Object.fromEntries(
    Object.entries(SYMBOLS).map(([name, [role, letter]]) => [
      `\\${name}`,
      tex`{\role{${role}}{${letter}}}`,
    ]),
  ),
};

/** A number for a formula. */
export function num(value: number, role?: Role, digits = 4): string {
  const text = number(value, digits)
    .replace(/(\.\d*?)0+(?=e|$)/, "$1")
    .replace(/\.(?=e|$)/, "")
    .replaceAll("−", "-")
    .replace(/e(.+)/, tex`{\cdot}10^{$1}`)
    .replace("NaN", tex`\text{NaN}`);
  return role ? tex`\role{${role}}{${text}}` : text;
}

/** The same, in brackets if it is negative. */
export const factor = (value: number, role?: Role, digits = 4) =>
  value < 0 ? `(${num(value, role, digits)})` : num(value, role, digits);

/** Temml builds the elements itself, so the page's ban on inline styles does not touch them. */
export function Tex({ children, large }: { children: string; large?: boolean }) {
  const host = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    temml.render(children, host.current as HTMLElement, {
      macros: { ...MACROS },
      trust: ({ command }) => command === "\\class",
      wrap: large ? "tex" : "none",
      throwOnError: true,
    });
  }, [children, large]);
  return <span ref={host} class={large ? "explain-tex explain-formula" : "explain-tex"} />;
}

/** Formulas set apart from the text, side by side where they fit. */
export function Formulas({ of }: { of: string[] }) {
  return (
    <div class="explain-formulas">
      {of.map((formula, index) => (
        <Tex key={index} large>
          {formula}
        </Tex>
      ))}
    </div>
  );
}

/** A formula with the numbers in it. */
export function Numbers({ children }: { children: string }) {
  return (
    <div class="explain-working">
      <Tex large>{children}</Tex>
    </div>
  );
}

/** Arithmetic that Python has written out, ending in the number that its pass recorded. */
export function Worked({ working }: { working: Working }) {
  const { entry, arithmetic, answer, value } = working;
  return (
    <div data-testid="working" data-arithmetic={arithmetic} data-value={value}>
      <Numbers>{`${entry} = ${arithmetic} = ${answer}`}</Numbers>
    </div>
  );
}
