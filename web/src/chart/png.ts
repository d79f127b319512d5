import { download } from "../ui/files";
import { colour } from "../ui/theme";
import { type Line, look } from "./lines";

/** Saves a chart's canvas as a picture that stands alone: with its title, and a key underneath. */
export function downloadPng(plot: HTMLCanvasElement, title: string, lines: Line[]): void {
  const scale = devicePixelRatio;
  const [width, height] = [plot.width / scale, plot.height / scale];
  const [margin, row] = [14, 20];
  const canvas = document.createElement("canvas");
  canvas.width = (width + 2 * margin) * scale;
  canvas.height = (height + 2 * margin + row * (1 + lines.length)) * scale;
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.fillStyle = colour("surface");
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(scale, scale);
  pen.translate(margin, margin);
  pen.drawImage(plot, 0, row, width, height);
  pen.fillStyle = colour("text");
  pen.textBaseline = "middle";
  pen.font = "600 15px system-ui, sans-serif";
  pen.fillText(title, 0, row / 3, width);
  pen.font = "13px system-ui, sans-serif";
  pen.lineWidth = 2;
  lines.forEach((line, index) => {
    const { token, dash } = look(line.style ?? index);
    const y = height + row * (index + 1.6);
    pen.strokeStyle = colour(token);
    pen.setLineDash(dash);
    pen.stroke(new Path2D(`M0 ${y}h28`));
    pen.fillText(line.label, 36, y, width - 36);
  });
  const name = `${title.toLowerCase().replaceAll(/[^\p{L}\p{N}]+/gu, "-")}.png`;
  canvas.toBlob((blob) => blob && download(name, blob, "image/png"));
}
