/** Any decimal of this many digits has a double of its own. */
const EXACT_DIGITS = 15;

/** `unscaled` × 10^-`scale`, correctly rounded. A longer one stays text, so that long identifiers stay apart. */
export function decimalValue(unscaled: bigint | number, scale: number): number | string {
  const digits = String(unscaled < 0 ? -unscaled : unscaled);
  if (digits.replace(/0+$/, '').length <= EXACT_DIGITS && digits.length - scale <= EXACT_DIGITS) {
    return Number(`${unscaled}e${-scale}`);
  }
  const sign = unscaled < 0 ? '-' : '';
  if (scale <= 0) return sign + digits + '0'.repeat(-scale);
  const padded = digits.padStart(scale + 1, '0');
  return `${sign}${padded.slice(0, -scale)}.${padded.slice(-scale)}`.replace(/\.?0*$/, '');
}
