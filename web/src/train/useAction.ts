import { useState } from "preact/hooks";
import { messageOf } from "../ui/Alert";

/** `attempt` runs what the user asked for; `error` is why the last attempt failed, if it did. */
export function useAction() {
  const [error, setError] = useState("");
  async function attempt(action: () => unknown): Promise<void> {
    setError("");
    try {
      await action();
    } catch (fault) {
      setError(messageOf(fault));
    }
  }
  return { error, attempt };
}
