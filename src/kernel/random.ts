import { normalPdf, normalQuantile } from '../maths/normal.ts';
import { floor } from './math.ts';
import { type LaneArray, laneArray, lookUpPair } from './memory.ts';
import { primitive } from './symbolic.ts';
import { type Int, int, joinWords, lowWord, type Operand, type Real, type Single } from './value.ts';

const rotate = (word: Int, bits: number): Int => word.shl(bits).or(word.shr(32 - bits));

const THREEFRY_ROTATIONS = [10, 26, 11, 21, 13, 27, 23, 5, 6, 20, 17, 11, 25, 10, 18, 20];
const THREEFRY_ROUNDS = 13;

/** Threefry-4x32-13, of Salmon, Moraes, Dror and Shaw (2011), "Parallel random numbers: as easy as 1, 2, 3". */
export function threefry(counter: Int[], key: Int[]): Int[] {
  const schedule = [...key, key.reduce((parity, word) => parity.xor(word), int(0x1bd11bda))];
  const keyed = (words: Int[], times: number) =>
    words.map((word, i) => word.add(schedule[(times + i) % 5].add(i === 3 ? times : 0)));
  let x = keyed(counter, 0);
  for (let round = 0; round < THREEFRY_ROUNDS; round++) {
    for (const [pair, b] of (round % 2 ? [3, 1] : [1, 3]).entries()) {
      x[2 * pair] = x[2 * pair].add(x[b]);
      x[b] = rotate(x[b], THREEFRY_ROTATIONS[2 * (round % 8) + pair]).xor(x[2 * pair]);
    }
    if (round % 4 === 3) x = keyed(x, (round + 1) / 4);
  }
  return x;
}

/** A piece is the float32 numbers that share their high 16 bits: there are 128 to each doubling. */
const PIECES = 2 ** 16;
let normalTable: Float32Array | undefined;

/** The normal quantile function as an intercept and a slope for each piece of `signed` below. */
function normalPieces(): Float32Array {
  const table = new Float32Array(2 * PIECES);
  for (let doubling = 0; doubling < 32; doubling++) {
    const width = 2 ** (doubling - 8);
    // Taylor's series leads from the middle of one piece to the next, which starts far sooner than 128 quantiles would.
    for (let piece = 0, z = normalQuantile(128.5 * width * 2 ** -32); piece < 128; piece++) {
      const step = (width * 2 ** -32) / normalPdf(z);
      const slope = step / width;
      // The line is raised by its mean distance from the curve.
      const intercept = z + (z * step * step) / 24 - slope * (128.5 + piece) * width;
      const place = 2 * ((126 + doubling) * 128 + piece);
      table[place] = intercept;
      table[place + PIECES] = -intercept;
      table[place + 1] = table[place + PIECES + 1] = slope;
      z += step * (1 + step * (z / 2 + step * ((1 + 2 * z * z) / 6 + (step * z * (7 + 6 * z * z)) / 24)));
    }
  }
  return table;
}

/** The normal quantile of the word's `uniformOf`, within 2.5e-6. It ends at ±6.34, a tail of 2^-33. */
export function normalOf(word: Int): Single {
  normalTable ??= normalPieces();
  // As a signed int the word counts up from the lower end of the distribution, or down from the upper.
  const signed = word.single().add(0.5);
  const [intercept, slope] = lookUpPair(normalTable, signed);
  return slope.mul(signed).add(intercept);
}

/** (word + ½) / 2^32: neither 0 nor 1 can occur. */
export const uniformOf = (word: Int): Real =>
  // These high bits make the real 2^20 + word / 2^32.
  joinWords(word, int(0x41300000)).sub(2 ** 20 - 2 ** -33);

const draw = (low: number, high: number, sample: () => Real): Real =>
  primitive({ draws: true, bounds: () => ({ low, high }) }, sample)();

/**
 * One replicate's stream of random numbers: xoshiro128++, of Blackman and Vigna (2021), "Scrambled linear
 * pseudorandom number generators". It moves on only for replicates that draw, so lanes never disturb each other.
 */
export class Stream {
  readonly state: LaneArray<'int'> = laneArray(4, 'int');

  /** Starts the stream at a hash of its coordinates. */
  seed(coordinates: Int[], key: Int[]): void {
    for (const [i, word] of threefry(coordinates, key).entries()) this.state.set(i, word);
  }

  /** Lets the host draw from it, by `hostUniform`. */
  exposed(): this {
    this.state.exposed();
    return this;
  }

  /** 32 random bits. */
  word(): Int {
    const [a, b, c, d] = [0, 1, 2, 3].map((i) => this.state.get(i));
    const [ca, db] = [c.xor(a), d.xor(b)];
    for (const [i, word] of [a.xor(db), b.xor(ca), ca.xor(b.shl(9)), rotate(db, 11)].entries()) this.state.set(i, word);
    return rotate(a.add(d), 7).add(a);
  }

  /** Strictly between 0 and 1, in steps of 2^-32. */
  uniform(): Real {
    return draw(2 ** -33, 1 - 2 ** -33, () => uniformOf(this.word()));
  }

  /** Standard normal. */
  normal(): Real {
    return draw(-7, 7, () => normalOf(this.word()).real());
  }

  /** One of 0, 1, ..., count - 1. */
  below(count: Operand<'real'>): Int {
    return floor(this.uniform().mul(count)).int();
  }
}

/** The next `uniform()` of an exposed stream, for plain TypeScript, which cannot wait for the kernel to draw it. */
export function hostUniform({ state }: Stream, lane: number): number {
  const words = state.slot.data as Int32Array;
  const at = (lane >> 2) * state.slot.stride + (lane & 3);
  const a = words[at];
  const b = words[at + 4];
  const ca = words[at + 8] ^ a;
  const d = words[at + 12];
  const db = d ^ b;
  words[at] = a ^ db;
  words[at + 4] = b ^ ca;
  words[at + 8] = ca ^ (b << 9);
  words[at + 12] = (db << 11) | (db >>> 21);
  const sum = (a + d) | 0;
  return (((((sum << 7) | (sum >>> 25)) + a) >>> 0) + 0.5) * 2 ** -32;
}

/** A number between 0 and 1 that depends on every bit of these, by multiplicative hashing. */
export function hashOf(values: Real[]): Real {
  const words = values.flatMap((value) => [lowWord(value), lowWord(value.shr(32))]);
  return uniformOf(words.reduce((hash, word) => rotate(hash.xor(word).mul(0x9e3779b1), 15), int(0)).mul(0x85ebca6b));
}
