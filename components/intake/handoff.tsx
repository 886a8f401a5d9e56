"use client";

import { useRouter } from "next/navigation";
import type { ReactElement } from "react";
import { useAsync } from "@/components/hooks/use-async";
import { Failure, Loading } from "@/components/ui/states";
import { engine } from "@/lib/browser/engine";
import { destinationOf } from "./intake";

/** Where `inspectdeck open` sends the browser. It moves the files into the library. */
export function Handoff(): ReactElement {
  const router = useRouter();
  const { error, reload } = useAsync("handoff", async () =>
    router.replace(destinationOf(await engine("openHandoff", location.hash.slice(1) || "none"))),
  );
  return error ? <Failure error={error} retry={reload} /> : <Loading label="Opening" />;
}
