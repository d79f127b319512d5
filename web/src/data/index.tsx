export interface OwnDataFacts {
  name: string;
  shape: number[];
  classes: string[];
  train: number;
  test: number;
}

export interface OfferedModel {
  name: string;
  bytes: () => Promise<Uint8Array>;
}

export const isOwnData = (name: string) => !/^(mnist|circles|xor|moons|spirals)$/i.test(name);
export const dataTitle = (name: string) => name.split(",")[0] ?? name;

export async function ensureOwnData(name: string): Promise<void> {
  if (isOwnData(name)) throw new Error(`Load ${dataTitle(name)} first.`);
}

export function OwnData(_: {
  current: string;
  onUse: (data: OwnDataFacts) => void;
  models?: () => OfferedModel[];
}) {
  return null;
}
