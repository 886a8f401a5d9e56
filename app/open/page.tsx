import type { ReactElement } from "react";
import { Handoff } from "@/components/intake/handoff";

export const metadata = { title: "Opening" };

export default function Page(): ReactElement {
  return <Handoff />;
}
