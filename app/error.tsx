"use client";

import type { ReactElement } from "react";
import { Failure } from "@/components/ui/states";
import { isLoadError, NOT_LOADED } from "@/lib/browser/load-error";

export default function ErrorPage({ error, reset }: { error: Error; reset: () => void }): ReactElement {
  return (
    <Failure
      error={
        new Error(
          isLoadError(error)
            ? NOT_LOADED
            : "This view failed, which is a bug in Inspectdeck. Your library is untouched.",
        )
      }
      retry={reset}
    />
  );
}
