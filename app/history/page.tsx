import type { ReactElement } from "react";
import { LibraryHistory } from "@/components/history/library-history";

export const metadata = { title: "History" };

export default function Page(): ReactElement {
  return <LibraryHistory />;
}
