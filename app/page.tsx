import type { ReactElement } from "react";
import { Home } from "@/components/library/home";

export default function Page(): ReactElement {
  return <Home />;
}
