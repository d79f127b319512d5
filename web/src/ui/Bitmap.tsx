import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  image: ImageData;
  /** Left out, it is decoration. */
  label?: string;
  class?: string;
}

/** Pixels in their own colours, whatever the theme. */
export function Bitmap({ image, label, ...props }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => canvas.current?.getContext("2d")?.putImageData(image, 0, 0), [image]);
  const named = label && ({ role: "img", "aria-label": label } as const);
  return <canvas ref={canvas} width={image.width} height={image.height} {...props} {...named} />;
}
