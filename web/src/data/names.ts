// A recipe's `data`, such as `iris.csv,label:last,id:3fa9c1d2`. `pynn/data/source.py` writes it.

/** A plain word names a built-in set, or is a slip that Python will explain. */
export const isOwnData = (name: string) => !/^[\p{L}\p{N}]*$/u.test(name.trim());

export const checksumOf = (name: string) => /,id:(\w+)/.exec(name)?.[1] ?? "";

export function filesOf(name: string): string[] {
  const unescaped = (part: string) =>
    part.replace(/%(25|2C|3A|20)/g, (code) => decodeURIComponent(code));
  return name
    .split(",")
    .filter((part) => !/^[a-z]{2,}:/.test(part))
    .map(unescaped);
}

export function dataTitle(name: string): string {
  const [first = "your data", ...more] = filesOf(name);
  return more.length ? `${first} + ${more.length}` : first;
}
