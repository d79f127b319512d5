// The user's own data: the panel that loads it, and what the Train view needs to know of it.

export { dataTitle, isOwnData } from "./names";
export { OwnData } from "./OwnData";
export type { OfferedModel } from "./Predict";
export { arriving, ensureOwnData } from "./state";
