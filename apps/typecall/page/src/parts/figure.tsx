import type { ComponentChildren, VNode } from "preact";

/** One number in a `dl.figures`. */
export function Figure({
  label,
  children,
  note,
}: {
  label: string;
  children: ComponentChildren;
  note: string;
}): VNode {
  return (
    <div>
      <dt>{label}</dt>
      <dd>
        <strong>{children}</strong>
        <span>{note}</span>
      </dd>
    </div>
  );
}
