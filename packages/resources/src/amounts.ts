/** Adds without the rounding error that would put 0.1 + 0.2 over a limit of 0.3. */
export function sum(...amounts: number[]): number {
  return rounded(
    amounts.reduce((total, amount) => total + amount, 0),
    9,
  );
}

/** Rounds half to even, as the standard does. */
export function rounded(value: number, decimals: number): number {
  const scale = 10 ** decimals;
  // Only an odd multiple of 2^-(decimals + 1) lies exactly halfway.
  const isTie = Math.abs(value * 2 ** (decimals + 1)) % 2 === 1;
  return isTie ? (2 * Math.round((value * scale) / 2)) / scale : Number(value.toFixed(decimals)) + 0;
}
