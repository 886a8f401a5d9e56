/** Only the first of a snapshot's causes are kept. */
export const MAX_CAUSES = 200;

export const causeLabel = (isProven: boolean): string => (isProven ? "Cause" : "Likely cause");
