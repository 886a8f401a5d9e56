export const EXPIRIES = ["1h", "1d", "7d", "30d", "never"] as const;
export type Expiry = (typeof EXPIRIES)[number];

const HOUR = 3_600_000;
const LIFETIMES = { "1h": HOUR, "1d": 24 * HOUR, "7d": 7 * 24 * HOUR, "30d": 30 * 24 * HOUR };

export const EXPIRY_LABELS: Record<Expiry, string> = {
  "1h": "1 hour",
  "1d": "1 day",
  "7d": "7 days",
  "30d": "30 days",
  never: "Never",
};

export function expiryTime(expiry: Expiry, now: number): number | null {
  return expiry === "never" ? null : now + LIFETIMES[expiry];
}

export const expiriesUpTo = (most: Expiry): Expiry[] => EXPIRIES.slice(0, EXPIRIES.indexOf(most) + 1);

export const atMost = (expiry: Expiry, most: Expiry): Expiry => (expiriesUpTo(most).includes(expiry) ? expiry : most);
