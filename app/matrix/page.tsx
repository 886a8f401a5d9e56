import type { ReactElement } from "react";
import { MatrixPage } from "@/components/compare/matrix-page";

export const metadata = { title: "Matrix" };

export default function Page(): ReactElement {
  return <MatrixPage />;
}
