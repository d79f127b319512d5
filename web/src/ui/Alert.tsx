import type { ComponentChildren } from "preact";
import { Icon } from "./Icon";

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);

interface Props {
  /** With no message, nothing is shown. */
  children?: ComponentChildren;
  action?: { label: string; run: () => void };
}

/** An error, announced at once, with at most one thing to do about it. */
export function Alert({ children, action }: Props) {
  if (!children) return null;
  return (
    <div class="alert" role="alert">
      <Icon name="warning" />
      <p>{children}</p>
      {action && (
        <button type="button" onClick={() => action.run()}>
          {action.label}
        </button>
      )}
    </div>
  );
}
