import { useState, type ReactElement } from "react";
import { Dialog, Field } from "@/components/ui/dialog";

interface Props {
  title: string;
  label: string;
  action: string;
  onText: (text: string) => void;
  onClose: () => void;
}

/** For a phone, where nothing can be dropped and a paste needs a field. */
export default function PasteDialog({ title, label, action, onText, onClose }: Props): ReactElement {
  const [text, setText] = useState("");
  const submit = (): void => {
    onClose();
    onText(text);
  };
  return (
    <Dialog
      title={title}
      wide
      onClose={onClose}
      onSubmit={submit}
      footer={
        <button className="button button-primary" disabled={text.trim() === ""}>
          {action}
        </button>
      }
    >
      <Field label={label}>
        <textarea
          data-autofocus
          spellCheck={false}
          className="field mono h-64 p-2"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
    </Dialog>
  );
}
