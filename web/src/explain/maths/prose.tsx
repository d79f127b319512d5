import type { ComponentChildren, VNode } from "preact";
import { Tex } from "./Tex";

const MARKS =
  /\$(?<maths>[^$]+)\$(?<stop>[.,;:]?)|\*(?<term>[^*]+)\*|\[(?<words>[^\]]+)\]\((?<to>#[^)]+)\)/g;

/** Text with `$TeX$`, `*new terms*` and `[links](#/…)`. Never give it what a user wrote. */
function rich(text: string): ComponentChildren[] {
  const parts: ComponentChildren[] = [];
  let from = 0;
  for (const { groups = {}, index, 0: whole } of text.matchAll(MARKS)) {
    const { maths, stop, term, words, to } = groups;
    parts.push(
      text.slice(from, index),
      maths ? (
        <span class="explain-unbroken">
          <Tex>{maths}</Tex>
          {stop}
        </span>
      ) : term ? (
        <strong>{term}</strong>
      ) : (
        <a href={to}>{words}</a>
      ),
    );
    from = index + whole.length;
  }
  return [...parts, text.slice(from)];
}

type Template = [strings: TemplateStringsArray, ...values: (string | number)[]];

/** A tag for a few words of `rich` text. */
export const words = (...template: Template) => rich(String.raw(...template));

/** A tag for paragraphs of `rich` text, with a blank line between them. */
export function prose(...template: Template): VNode {
  const paragraphs = String.raw(...template).split(/\n\s*\n/);
  return (
    <div class="explain-prose">
      {paragraphs.map((paragraph, index) => (
        <p key={index}>{rich(paragraph)}</p>
      ))}
    </div>
  );
}
