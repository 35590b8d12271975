import type { Node, Type } from './node.ts';
import type { Operation } from './operations.ts';

/** WebAssembly text as nested lists, which watr assembles. */
export type Code = (string | number | Code)[];

/** One piece of code for each vector or scalar that a value takes. */
export type Parts = Code[];

const SHAPES = { real: 'f64x2', single: 'f32x4', int: 'i32x4', bool: 'i32x4' };
const FLOAT_NAMES: Partial<Record<Operation, string>> = { min: 'pmin', max: 'pmax' };
const INT_NAMES: Partial<Record<Operation, string>> = {
  min: 'min_s',
  max: 'max_s',
  lt: 'lt_s',
  le: 'le_s',
  shr: 'shr_u',
  div: 'div_u',
  mod: 'rem_u',
};
const PER_LANE_SCALARS = new Set<Operation>(['scalars', 'highHalves', 'neighbours', 'address']);
const BITWISE = new Set<Operation>(['and', 'or', 'xor', 'not', 'andnot', 'bitselect']);

export const isScalar = (node: Node): boolean =>
  PER_LANE_SCALARS.has(node.op) || (!node.varying && (node.type === 'int' || node.type === 'bool'));

const isDouble = (node: Node): boolean => node.varying && (node.type === 'real' || node.wide === true);

export const i32 = (value: number): Code => ['i32.const', value];

/** The 32-bit words at these places of `a` (0 to 3) and `b` (4 to 7). */
export const words = (places: number[], a: Code, b: Code = a): Code => [
  'i8x16.shuffle',
  ...places.flatMap((place) => [0, 1, 2, 3].map((byte) => 4 * place + byte)),
  a,
  b,
];

export const splat = (type: Type, value: Code): Code => {
  if (type === 'int') return ['i32x4.splat', value];
  return type === 'bool' ? ['i32x4.splat', ['i32.sub', i32(0), value]] : value;
};

function arithmetic(node: Node, operands: Code[]): Code {
  const { op, detail } = node;
  const [first] = node.operands;
  const all = detail === undefined ? operands : [...operands, i32(detail)];
  if (op === 'pick') return ['select', ...operands];
  if (isScalar(first)) return [op === 'not' ? 'i32.eqz' : `i32.${INT_NAMES[op] ?? op}`, ...all];
  if (BITWISE.has(op)) return [`v128.${op}`, ...all];
  if (op === 'shl' || op === 'shr')
    return [`${first.type === 'real' ? 'i64x2' : 'i32x4'}.${INT_NAMES[op] ?? op}`, ...all];
  const code = [`${SHAPES[first.type]}.${(first.type === 'int' ? INT_NAMES : FLOAT_NAMES)[op] ?? op}`, ...all];
  return isScalar(node) ? ['v128.any_true', code] : code;
}

/** A real becomes an int by giving up its low word. */
function convert(node: Node, [low, high = low]: Parts): Parts {
  const [from] = node.operands;
  const source = isScalar(from) ? splat('int', low) : low;
  if (node.type === 'real') {
    const op = from.type === 'int' ? 'f64x2.convert_low_i32x4_s' : 'f64x2.promote_low_f32x4';
    return (node.varying ? [source, words([2, 3, 2, 3], source)] : [source]).map((half) => [op, half]);
  }
  if (from.type === 'int') return [['f32x4.convert_i32x4_s', source]];
  if (node.type === 'single') {
    return [words([0, 1, 4, 5], ['f32x4.demote_f64x2_zero', low], ['f32x4.demote_f64x2_zero', high])];
  }
  return [node.varying ? words([0, 2, 4, 6], low, high) : ['i32x4.extract_lane', 0, low]];
}

/** The code of a pure node, from its operands' parts. `vector` gives a constant. */
export function pure(node: Node, operands: Parts[], vector: (type: Type, values: number[]) => Code): Parts {
  const [first] = operands;
  const [a, b] = first;
  switch (node.op) {
    case 'convert':
      return convert(node, first);
    case 'reinterpret':
      return first;
    case 'spread':
      return [splat(node.type, a)];
    case 'narrow':
      return [['i16x8.narrow_i32x4_s', a, b ?? a]];
    case 'join':
      return [words([0, 4, 1, 5], a, operands[1][0]), words([2, 6, 3, 7], a, operands[1][0])];
    case 'widen':
      return [words([0, 0, 1, 1], a), words([2, 2, 3, 3], a)];
    case 'any':
      return [['i32x4.bitmask', b ? ['v128.or', a, b] : a]].map((bits) => ['i32.ne', bits, i32(0)]);
    case 'foldHalves':
      return [['f64x2.add', a, b ?? a]];
    case 'sumPair':
      return [['f64x2.add', a, words([2, 3, 0, 1], a)]];
    case 'groupLanes':
      return [['i32x4.add', splat('int', a), vector('int', [0, 8, 16, 24])]];
    case 'wordLanes': {
      const within = ['v128.and', a, vector('int', [31, 31, 31, 31])];
      return [['i32x4.sub', a, ['i32x4.shr_u', within, i32(1)]]];
    }
    case 'scalars':
      return [0, 1, 2, 3].map((lane) => ['i32x4.extract_lane', lane, a]);
    case 'highHalves':
      return [1, 3, 5, 7].map((half) => ['i16x8.extract_lane_u', half, a]);
    case 'neighbours':
      return [0, 1, 2, 3].map((lane) => ['i32.add', a, i32(lane * (node.detail as number))]);
    case 'address':
      return (node.varying ? [0, 1, 2, 3] : [0]).map((lane) => {
        const [index, base] = operands.map((parts) => parts[lane] ?? parts[0]);
        const offset = ['i32.shl', index, i32(node.detail as number)];
        return base ? ['i32.add', base, offset] : offset;
      });
    case 'column':
      return [words(node.detail ? [1, 3, 5, 7] : [0, 2, 4, 6], a, b)];
    default:
      return (isDouble(node) ? [0, 1] : [0]).map((half) =>
        arithmetic(
          node,
          operands.map((parts) => parts[half] ?? parts[0]),
        ),
      );
  }
}
