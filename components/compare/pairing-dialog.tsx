import { Dialog } from "@/components/ui/dialog";
import { Few } from "@/components/ui/few";
import { Empty } from "@/components/ui/states";
import { Inline } from "@/components/ui/text";
import type { Summary } from "@/lib/views/summary";
import { fullName } from "@/lib/model/container";
import { useState, type ReactElement } from "react";

const MOST_AT_FIRST = 30;

interface Props {
  of: Summary;
  candidates: Summary[];
  /** The keys of those that have a partner already. */
  taken: Set<string>;
  isByHand: boolean;
  onChoose: (key: string | null) => void;
  onClose: () => void;
}

export default function PairingDialog({ of, candidates, taken, isByHand, onChoose, onClose }: Props): ReactElement {
  const [query, setQuery] = useState("");
  const matching = candidates
    .filter((summary) => `${fullName(summary)} ${summary.image}`.toLowerCase().includes(query.trim().toLowerCase()))
    .sort((a, b) => Number(taken.has(a.key)) - Number(taken.has(b.key)));
  const choose = (key: string | null): void => {
    onClose();
    onChoose(key);
  };
  return (
    <Dialog
      title={`Pair ${fullName(of)} with`}
      onClose={onClose}
      onSubmit={() => query && matching[0] && choose(matching[0].key)}
      footer={
        isByHand && (
          <button type="button" className="button" onClick={() => choose(null)}>
            Pair it automatically
          </button>
        )
      }
    >
      <input
        data-autofocus
        type="search"
        className="field"
        aria-label="Find a container"
        placeholder="Find a container"
        value={query}
        onChange={({ target }) => setQuery(target.value)}
      />
      <div key={query} className="-m-2 flex flex-col">
        {matching.length === 0 && <Empty title="No container matches" />}
        <Few items={matching} most={MOST_AT_FIRST}>
          {(summary) => (
            <button
              key={summary.key}
              type="button"
              className="rounded-md p-2 text-left wrap-anywhere hover:bg-sunken"
              onClick={() => choose(summary.key)}
            >
              <Inline text={fullName(summary)} />{" "}
              {taken.has(summary.key) && <span className="tag">already paired</span>}
            </button>
          )}
        </Few>
      </div>
    </Dialog>
  );
}
