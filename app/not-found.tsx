import type { ReactElement } from "react";
import { NotFound } from "@/components/ui/states";

export default function Page(): ReactElement {
  return <NotFound>It may have expired or been deleted, or part of the address may be missing.</NotFound>;
}
