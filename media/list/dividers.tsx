// The items that are no turns.
import type { JSX } from "preact";
import type { Figure } from "../../extension/shared/protocol";
import { counted, joined } from "../../extension/shared/words";
import { Failure, Icon, Twisty } from "../controls";
import { useRequest } from "../host/requests";
import { Markup } from "../turn/Markup";

export function Rewound({ count, open }: { count: number; open: boolean }): JSX.Element {
  return (
    <div class="row dim">
      <Twisty open={open} />
      <Icon name="discard number" />
      <span class="text">{counted(count, "rewound prompt")}</span>
    </div>
  );
}

/** Compactions that cannot be opened yet. */
export function ComingCompactions({ count }: { count: number }): JSX.Element {
  return (
    <div inert>
      {Array.from({ length: count }, (_, index) => (
        <div key={index} class="row divider">
          <Twisty open={false} />
          Compacted
        </div>
      ))}
    </div>
  );
}

interface CompactionProps {
  session: string;
  compaction: number;
  open: boolean;
  version: string;
  freed?: Figure | null;
}

export function Compaction({ session, compaction, open, version, freed }: CompactionProps): JSX.Element {
  const { value, error } = useRequest("summary", { session, compaction }, { version, enabled: open });
  return (
    <>
      <div class="row divider" title={freed?.note}>
        <Twisty open={open} />
        {joined("Compacted", freed?.text)}
      </div>
      {open && (
        <div class="body">
          {value && <Markup html={value} part={{ session, compaction }} />}
          <Failure error={error} />
        </div>
      )}
    </>
  );
}
