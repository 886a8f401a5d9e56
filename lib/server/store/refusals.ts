import { Refusal } from "@/lib/model/refusal";

/** Unknown, expired and deleted links all answer this, so that nothing tells them apart. */
export const notFound = (): Refusal =>
  new Refusal(
    "not-found",
    "There is nothing at this link. It may have expired or been deleted, or part of it may be missing.",
  );

export const wrongToken = (): Refusal =>
  new Refusal("forbidden", "The token is wrong or missing. It was given once, when the link was made.");
