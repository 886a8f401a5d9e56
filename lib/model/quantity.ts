const SCALES: Record<string, number> = {
  n: 1e-9,
  u: 1e-6,
  m: 1e-3,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  P: 1e15,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
  Pi: 2 ** 50,
};

/** Kubernetes' `250m` or `1.5Gi`, in cores or bytes. */
export function quantityOf(quantity: string): number | undefined {
  const [, amount, suffix = ""] = /^([\d.]+(?:e\d+)?)([numkMGTP]|[KMGTP]i)?$/.exec(quantity) ?? [];
  const value = Number(amount) * (SCALES[suffix] ?? 1);
  return Number.isFinite(value) ? Number(value.toFixed(6)) : undefined;
}
