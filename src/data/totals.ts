import { BadRow, type Column, NO_LABEL } from './columns.ts';
import { quote } from './source.ts';

const WORDS = '(?:grand |sub-?)?totals?|sum|summe|gesamt|gesamtergebnis|totale|totaal|somme';
/** Such as `Total` or `Total: Account`. */
const TOTAL = new RegExp(`^(?:${WORDS})(?::.*)?$`, 'i');
/** Such as `March Total` or `All ads`, which may as well be an arm. */
const LIKE_TOTAL = new RegExp(`\\b(?:${WORDS}|all|overall)\\b`, 'i');
/** Sheets show rounded numbers. */
const ROUNDING = 0.01;

export const isTotalTitle = (title: string): boolean => TOTAL.test(title.trim());

/** Each column's sum and range over some rows. */
class Sums {
  private readonly amounts: readonly Column[];
  private readonly columns: { sum: number; low: number; high: number; isWhole: boolean }[];
  private rows = 0;

  constructor(amounts: readonly Column[]) {
    this.amounts = amounts;
    this.columns = amounts.map(() => ({ sum: 0, low: Infinity, high: -Infinity, isWhole: true }));
  }

  add(row: number): void {
    this.rows++;
    for (let place = 0; place < this.columns.length; place++) {
      const [column, value] = [this.columns[place], this.amounts[place].values[row] || 0];
      column.sum += value;
      column.low = Math.min(column.low, value);
      column.high = Math.max(column.high, value);
      column.isWhole &&= Number.isInteger(value);
    }
  }

  /** A row that is not named as a total must also be unlike the rows that it sums, or it may be one more of them. */
  areIn(row: number, isNamed: boolean): boolean {
    const cells = this.columns.map((column, place) => ({ ...column, value: this.amounts[place].values[row] || 0 }));
    const isSum = ({ sum, value, isWhole }: (typeof cells)[number]) =>
      Math.abs(sum - value) <= (isWhole && !isNamed ? 0 : ROUNDING * Math.abs(sum));
    if (this.rows === 0) return false;
    if (isNamed) return isSum(cells[0]);
    return cells.every(isSum) && cells.some(({ value, low, high }) => value < low || value > high);
  }
}

/**
 * The rows of one file that hold sums of others: of all of them, or of those since the last such row. Among named
 * arms they have no arm or one like "Total"; with a column for each arm, they come first or last.
 */
export function findTotals(arms: Column | undefined, amounts: readonly Column[]): number[] {
  const last = amounts[0].values.length - 1;
  const { values: codes, labels = [] } = arms ?? {};
  const isLike = labels.map((label) => LIKE_TOTAL.test(label));
  const isNamed = (row: number) => codes !== undefined && codes[row] !== NO_LABEL && TOTAL.test(labels[codes[row]]);
  const maySum = (row: number) => (codes ? codes[row] === NO_LABEL || isLike[codes[row]] : row === 0 || row === last);
  if (last < 1 || (codes && !codes.some((_, row) => maySum(row)))) return [];

  const totals: number[] = [];
  if (maySum(0)) {
    const below = new Sums(amounts);
    for (let row = 1; row <= last; row++) if (!codes || !maySum(row)) below.add(row);
    if (below.areIn(0, isNamed(0))) totals.push(0);
  }
  const all = new Sums(amounts);
  let recent = new Sums(amounts);
  const realArms = new Set<number>();
  for (let row = totals.length; row <= last; row++) {
    if (maySum(row) && [all, recent].some((sums) => sums.areIn(row, isNamed(row)))) {
      totals.push(row);
      recent = new Sums(amounts);
      continue;
    }
    if (codes && isLike[codes[row]]) {
      const label = labels[codes[row]];
      if (isNamed(row) && (label.includes(':') || (row === last && !realArms.has(codes[row])))) {
        throw new BadRow(
          row,
          `${quote(label)} is not the sum of the rows above; delete it, or rename it if it is an arm`,
        );
      }
      realArms.add(codes[row]);
    }
    all.add(row);
    recent.add(row);
  }
  return totals.filter((row) => !codes || !realArms.has(codes[row]));
}
