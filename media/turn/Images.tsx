import type { JSX } from "preact";
import { useContext, useState } from "preact/hooks";
import { useRequest } from "../host/requests";
import { ScopeContext } from "./scope";

export function Images(): JSX.Element {
  const { session, turn } = useContext(ScopeContext).params;
  const { value } = useRequest("images", { session, turn }, { version: "" });
  const [enlarged, setEnlarged] = useState<number>();
  return (
    <div class="images">
      {value?.map(({ uri, reason }, index) =>
        uri ? (
          <button
            key={index}
            class="thumbnail"
            title={enlarged === index ? "Shrink" : "Enlarge"}
            aria-expanded={enlarged === index}
            onClick={() => setEnlarged(enlarged === index ? undefined : index)}
          >
            <img src={uri} alt={`Pasted image ${String(index + 1)}`} />
          </button>
        ) : (
          <p key={index} class="quiet">
            {reason}.
          </p>
        ),
      )}
    </div>
  );
}
