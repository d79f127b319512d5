import { useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { penDown } from "../../ui/ink";
import type { Held } from "../model";
import type { Subject } from "../reading";

export interface PanelProps {
  model?: Held;
  subject?: Subject;
}

/** The digit that a panel shows. Off the screen, it waits for the pen to lift before it changes. */
export function useFollowed({ model, subject }: PanelProps, panel: RefObject<Element | null>) {
  const visible = useSignal(false);
  useEffect(() => {
    const observer = new IntersectionObserver((changes) => {
      visible.value = changes.at(-1)?.isIntersecting ?? false;
    });
    if (panel.current) observer.observe(panel.current);
    return () => observer.disconnect();
  }, []);
  const followed = useRef(subject);
  if (visible.value || !penDown.value) followed.current = subject;
  return followed.current?.model.id === model?.id ? followed.current : undefined;
}
