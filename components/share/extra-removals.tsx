import { X } from "lucide-react";
import type { ReactElement } from "react";
import { Inline } from "@/components/ui/text";

interface Props {
  label: string;
  example: string;
  action: string;
  typed: string;
  onType: (text: string) => void;
  onAdd: () => void;
  added: string[];
  unmatched: string[];
  onForget: (text: string) => void;
}

/** Text that the person wants gone, beside what was found. */
export function ExtraRemovals({
  label,
  example,
  action,
  typed,
  onType,
  onAdd,
  added,
  unmatched,
  onForget,
}: Props): ReactElement {
  return (
    <div className="flex flex-col gap-2">
      <div className="flex gap-2">
        <input
          className="field flex-1"
          aria-label={label}
          placeholder={`${label}, such as ${example}`}
          value={typed}
          onChange={({ target }) => onType(target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            onAdd();
          }}
        />
        <button type="button" className="button" disabled={!typed.trim()} onClick={onAdd}>
          {action}
        </button>
      </div>
      {added.length > 0 && (
        <ul aria-label={`Text to ${action.toLowerCase()}`} className="flex flex-wrap gap-2">
          {added.map((text) => (
            <li key={text} className="flex items-center gap-1.5 rounded-md border py-0.5 pr-1 pl-2">
              <span className="mono wrap-anywhere">
                <Inline text={text} />
              </span>
              {unmatched.includes(text) && (
                <span role="status" className="text-xs whitespace-nowrap text-warn">
                  not found
                </span>
              )}
              <button
                type="button"
                className="rounded p-1 hover:bg-sunken"
                aria-label={`Take ${text} off the list`}
                onClick={() => onForget(text)}
              >
                <X aria-hidden className="size-3.5" />
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
