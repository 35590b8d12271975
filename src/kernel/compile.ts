import { compile as assemble } from 'watr';
import { KernelFailure, KernelTooLarge } from './failure.ts';
import { type Layout, layOut } from './layout.ts';
import { ARRAY_TYPES, lower } from './lower.ts';
import { bytesOf, GROUP, MAX_LANES } from './node.ts';
import { type Program, traceProgram } from './trace.ts';

const PAGE = 65536;
/** For one replicate. A group of them then takes at most a gigabyte, well within signed 32-bit addresses. */
const MOST_MEGABYTES = 268;

export interface Kernel {
  /** The most lanes of a tile. */
  lanes: number;
  bytes: number;
  /** Starts a tile of this many lanes, rounded up to whole groups, with all their state at zero. */
  clear(lanes: number): void;
  /** A call runs to its end in the tier where it began, so keep calls short. */
  call(name: string, first?: number, second?: number): void;
}

export interface KernelOptions {
  /** How many lanes a tile should have, given the bytes that each takes. */
  lanesFor?: (bytes: number) => number;
  checkIndices?: boolean;
}

/** Traces the functions that `build` defines, and checks that they fit in memory. The result compiles them. */
export function traceKernel(build: () => void, options: KernelOptions = {}): () => Kernel {
  const program = traceProgram(build, options.checkIndices ?? false);
  const layout = layOut(program);
  const { groupBytes } = layout;
  const megabytes = Math.round((layout.sharedBytes + groupBytes) / GROUP / 1e6);
  if (megabytes > MOST_MEGABYTES) {
    throw new KernelTooLarge(`one replicate needs ${megabytes} MB, and the limit is ${MOST_MEGABYTES} MB`);
  }
  return () => compile(program, layout, options);
}

export const compileKernel = (build: () => void, options?: KernelOptions): Kernel => traceKernel(build, options)();

function compile(program: Program, layout: Layout, options: KernelOptions): Kernel {
  const { groupBytes } = layout;
  const { module, pool, lanesStart } = lower(program, layout);
  const wanted = Math.min(MAX_LANES, options.lanesFor?.(groupBytes / GROUP) ?? MAX_LANES);
  const groups = Math.max(1, Math.floor(wanted / GROUP));
  const pages = Math.ceil((lanesStart + groups * groupBytes) / PAGE);
  // Without a maximum, a worker under `ulimit -v` would reserve 4 GB of addresses for each kernel.
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  const { buffer } = memory;

  for (const [slot, offset] of layout.offsets) {
    if (slot.kind === 'scratch') continue;
    const View = ARRAY_TYPES[slot.type];
    slot.data = slot.kind === 'shared' ? new View(buffer, offset, slot.length) : new View(buffer, lanesStart + offset);
    slot.stride = groupBytes / bytesOf(slot.type);
    if (slot.contents) slot.data.set(slot.contents);
  }
  for (const [place, { type, values }] of pool.entries()) {
    new ARRAY_TYPES[type](buffer, layout.sharedBytes + 16 * place).set(values);
  }

  const { callbacks, messages } = program;
  const env = { memory, host: (number: number) => callbacks[number]() };
  const binary = assemble(module as never) as Uint8Array<ArrayBuffer>;
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(binary), { env });
  const [lanesEnd, failure] = [program.lanesEnd.data, program.failure.data] as Int32Array[];
  const bytes = new Uint8Array(buffer);
  lanesEnd[0] = lanesStart;

  return {
    lanes: groups * GROUP,
    bytes: bytes.length,
    clear(lanes) {
      lanesEnd[0] = lanesStart + Math.ceil(lanes / GROUP) * groupBytes;
      bytes.fill(0, lanesStart, lanesEnd[0]);
    },
    call(name, first = 0, second = 0) {
      try {
        (exports[name] as (first: number, second: number) => void)(first, second);
      } catch (error) {
        if (failure[0] === 0) throw error;
        const message = messages[failure[0] - 1];
        const offset = (failure.subarray(4).find((address) => address > 0) ?? lanesStart) - lanesStart;
        failure.fill(0);
        throw new KernelFailure(message, GROUP * Math.floor(offset / groupBytes) + (offset % groupBytes) / 8);
      }
    },
  };
}
