/**
 * PyScript opens a cache of its own, on the page and in each worker. pynn does not use it, but
 * where storage is blocked the refusal goes uncaught.
 */
export const isStorageRefusal = ({ reason }: PromiseRejectionEvent) =>
  reason instanceof DOMException && reason.name === "SecurityError";
