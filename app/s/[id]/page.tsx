import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactElement } from "react";
import { SnapshotPage } from "@/components/snapshot/snapshot-page";
import { previewOf } from "@/lib/server/preview";
import { visible } from "@/lib/util/visible";

interface Props {
  params: Promise<{ id: string }>;
  searchParams: Promise<{ c?: string | string[] }>;
}

async function load({ params, searchParams }: Props): ReturnType<typeof previewOf> {
  const { c: key } = await searchParams;
  return previewOf((await params).id, typeof key === "string" ? key : undefined);
}

/** Chats fetch and keep a link's preview, so it holds names, and the cause or verdict in a few words, and nothing else. */
export async function generateMetadata(props: Props): Promise<Metadata> {
  const preview = await load(props);
  if (!preview || preview === "unavailable") return { title: "Snapshot" };
  const { name, title: whole, headline, count, cause } = preview.gist;
  const title = visible(count === 1 ? name : whole);
  return {
    title,
    openGraph: { title, description: visible((count === 1 ? undefined : cause) ?? headline), siteName: "Inspectdeck" },
  };
}

export default async function Page(props: Props): Promise<ReactElement> {
  const [{ id }, preview] = [await props.params, await load(props)];
  if (!preview) notFound();
  return <SnapshotPage key={id} id={id} preview={preview === "unavailable" ? null : preview} />;
}
