import { useState, type ReactElement } from "react";
import { useAction } from "@/components/hooks/use-async";
import { Dialog, Field } from "@/components/ui/dialog";
import { ErrorCallout } from "@/components/ui/states";
import { MAX_PIN_LENGTH } from "@/lib/model/pin";
import { visible } from "@/lib/util/visible";

interface Props {
  target: string;
  text: string;
  /** An empty text removes the note. */
  onSave: (text: string) => Promise<void>;
  onClose: () => void;
}

export default function PinDialog({ target, text: saved, onSave, onClose }: Props): ReactElement {
  const [text, setText] = useState(saved);
  const { busy, error, run } = useAction();
  const footer = (
    <>
      {saved && (
        <button type="button" className="button button-danger mr-auto" onClick={() => run(() => onSave(""))}>
          Remove
        </button>
      )}
      <button className="button button-primary" disabled={busy || text.trim() === ""}>
        Pin it
      </button>
    </>
  );
  return (
    <Dialog title={visible(target)} onClose={onClose} onSubmit={() => run(() => onSave(text.trim()))} footer={footer}>
      <Field label="Note" hint="It goes into the links that you make from now on, redacted like the rest.">
        <input
          data-autofocus
          maxLength={MAX_PIN_LENGTH}
          className="field"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Field>
      <ErrorCallout error={error} />
    </Dialog>
  );
}
