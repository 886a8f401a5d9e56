import { headers } from "next/headers";
import type { ReactElement } from "react";
import { Home } from "@/components/library/home";

export default async function Page(): Promise<ReactElement> {
  const request = await headers();
  return <Home origin={`${request.get("x-forwarded-proto") ?? "http"}://${request.get("host")}`} />;
}
