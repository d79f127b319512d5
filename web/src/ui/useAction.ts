import { useState } from "preact/hooks";
import { messageOf } from "./Alert";

export type Attempt = (action: () => unknown) => Promise<void>;

/** `attempt` runs what the user asked for. `news` is any text it returned, `error` why it failed. */
export function useAction() {
  const [{ news = "", error = "" }, setOutcome] = useState<{ news?: string; error?: string }>({});
  const attempt: Attempt = async (action) => {
    setOutcome({});
    try {
      const result = await action();
      if (typeof result === "string") setOutcome({ news: result });
    } catch (fault) {
      setOutcome({ error: messageOf(fault) });
    }
  };
  return { news, error, attempt };
}
