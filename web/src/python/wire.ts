// What crosses between the page and Python. `pynn/app/wire.py` is the other side.

export type Message = [text: string, buffers: Uint8Array[]];

export interface Request {
  id: number;
  name: string;
  message: Message;
  memoryLimit: number;
}

/** What a worker tells the page. */
export type Report =
  | { kind: "loading"; share: number }
  | { kind: "ready"; lock: string }
  | { kind: "broken"; reason: string }
  | { kind: "event" | "reply"; id: number; message: Message; heap: number };

const TYPES = {
  float32: Float32Array,
  float64: Float64Array,
  int32: Int32Array,
  uint8: Uint8Array,
};

export function encode(value: unknown): Message {
  const buffers: Uint8Array[] = [];
  const attach = ({ buffer, byteOffset, byteLength }: ArrayBufferView) => ({
    $buffer: buffers.push(new Uint8Array(buffer, byteOffset, byteLength)) - 1,
  });
  const text = JSON.stringify(value, (_, item) => {
    if (typeof item === "number" && !Number.isFinite(item)) return { $number: String(item) };
    if (item instanceof Uint8Array) return attach(item);
    if (!ArrayBuffer.isView(item?.data) || !Array.isArray(item.shape)) return item;
    const type = Object.entries(TYPES).find(([, Type]) => item.data instanceof Type)?.[0];
    return { ...attach(item.data), type: type ?? "uint8", shape: item.shape };
  });
  return [text, buffers];
}

export function decode([text, buffers]: Message): unknown {
  return JSON.parse(text, (_, item) => {
    if (item?.$number) return Number(item.$number);
    const bytes = buffers[item?.$buffer];
    if (!bytes || !item.type) return bytes ?? item;
    const Type = TYPES[item.type as keyof typeof TYPES];
    return { shape: item.shape, data: new Type(bytes.buffer as ArrayBuffer) };
  });
}
