// Numbers as people read them.

const minus = (text: string) => text.replaceAll("-", "−");

/** To a few significant digits, with a true minus sign: 0.0123, −4.56, 1.23e−7. */
export function number(value: number, digits = 3): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "NaN" : value > 0 ? "∞" : "−∞";
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-4 || size >= 1e6) return minus(value.toExponential(digits - 1).replace("+", ""));
  return minus(size >= 10 ** (digits - 1) ? value.toFixed(0) : value.toPrecision(digits));
}

/** With a fixed count of decimals, for a figure that changes in place. */
export const fixed = (value: number, decimals = 2) =>
  Number.isFinite(value)
    ? minus(value.toFixed(decimals).replace(/^-(?=[0.]*$)/, ""))
    : number(value);

export const percent = (share: number, decimals = 0) => `${fixed(share * 100, decimals)}%`;

/** A probability, which is never rounded up to certainty. */
export function chance(share: number, decimals = 0): string {
  const most = 1 - 10 ** -(decimals + 2);
  return share > most ? `${percent(most, decimals)}+` : percent(share, decimals);
}

const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
export const count = (value: number) => grouped.format(value);

/** “1 run”, “1,200 runs”. */
export const several = (n: number, one: string, many = `${one}s`) =>
  `${count(n)} ${n === 1 ? one : many}`;

export const fileSize = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${number(bytes / 1e6)} MB`;

export function duration(seconds: number): string {
  if (seconds < 59.5) return `${seconds.toFixed(seconds < 1 ? 2 : seconds < 10 ? 1 : 0)} s`;
  const whole = Math.round(seconds);
  const minutes = Math.floor(whole / 60);
  if (minutes < 10) return `${minutes} min ${whole % 60} s`;
  if (minutes < 60) return `${minutes} min`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const shape = (sizes: number[]) => sizes.join("×") || "1";
