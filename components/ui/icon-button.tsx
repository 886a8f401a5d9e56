import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactElement } from "react";

/** `label` is for screen readers, and is the tooltip too unless there is a `title`. */
export function IconButton({
  label,
  Icon,
  className,
  ...props
}: { label: string; Icon: LucideIcon } & ComponentProps<"button">): ReactElement {
  return (
    <button className={clsx("icon-button", className)} aria-label={label} title={label} {...props}>
      <Icon aria-hidden />
    </button>
  );
}
