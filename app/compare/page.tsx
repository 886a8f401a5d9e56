import type { ReactElement } from "react";
import { ComparePage } from "@/components/compare/compare-page";

export const metadata = { title: "Compare" };

export default function Page(): ReactElement {
  return <ComparePage />;
}
