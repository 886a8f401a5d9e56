"use client";

import type { ReactElement } from "react";
import { Failure } from "@/components/ui/states";

export default function ErrorPage({ reset }: { reset: () => void }): ReactElement {
  return (
    <Failure
      error={new Error("This view failed, which is a bug in Inspectdeck. Your library is untouched.")}
      retry={reset}
    />
  );
}
