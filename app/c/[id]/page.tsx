import { notFound } from "next/navigation";
import type { ReactElement } from "react";
import { CollectionPage } from "@/components/collection/collection-page";
import { Refusal } from "@/lib/model/refusal";
import { services } from "@/lib/server/services";

export const metadata = { title: "Collection" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactElement> {
  const { id } = await params;
  const isMissing = (error: unknown): boolean => error instanceof Refusal && error.code === "not-found";
  if (
    await services()
      .store.collections.find(id)
      .then(() => false, isMissing)
  )
    notFound();
  return <CollectionPage key={id} id={id} />;
}
