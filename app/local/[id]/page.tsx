import type { ReactElement } from "react";
import { SnapshotPage } from "@/components/snapshot/snapshot-page";
import { localId } from "@/lib/browser/place";

export const metadata = { title: "Snapshot" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactElement> {
  const id = localId((await params).id);
  return <SnapshotPage key={id} id={id} />;
}
