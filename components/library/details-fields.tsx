import type { ReactElement } from "react";
import { Field } from "@/components/ui/dialog";

export interface Details {
  title: string;
  note: string;
  /** As a datetime-local field holds it, in UTC; empty if none is given. */
  time: string;
}

export function detailsOf({
  title,
  note,
  capturedAt,
  capturedAtGiven,
}: {
  title: string;
  note: string | null;
  capturedAt: string;
  capturedAtGiven: boolean;
}): Details {
  return { title, note: note ?? "", time: capturedAtGiven ? capturedAt.slice(0, 19) : "" };
}

export const capturedAtOf = ({ time }: Details): string | undefined =>
  time ? new Date(`${time}Z`).toISOString() : undefined;

export function DetailsFields({
  details,
  onChange,
  onlyTitle,
}: {
  details: Details;
  onChange: (details: Details) => void;
  onlyTitle?: boolean;
}): ReactElement {
  const bind = (name: keyof Details) => ({
    className: "field",
    value: details[name],
    onChange: ({ target }: { target: HTMLInputElement }) => onChange({ ...details, [name]: target.value }),
  });
  return (
    <>
      <Field label="Title">
        <input data-autofocus required maxLength={200} {...bind("title")} />
      </Field>
      {!onlyTitle && (
        <>
          <Field label="Note">
            <input maxLength={2000} {...bind("note")} />
          </Field>
          <Field label="Captured at (UTC)" hint="When the dump was made. A plain dump does not record that.">
            <input type="datetime-local" step={1} min="1971-01-01T00:00" max="9999-01-01T00:00" {...bind("time")} />
          </Field>
        </>
      )}
    </>
  );
}
