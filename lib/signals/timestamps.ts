/** What a runtime puts before a line: its time, and in a CRI log file the stream. */
export const TIMESTAMP = /^(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)) (?:std(?:out|err) [FP] )?/;

export const withoutTimestamp = (line: string): string => line.replace(TIMESTAMP, "");
