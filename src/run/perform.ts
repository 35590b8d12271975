import { runBlock } from '../engine/block.ts';
import { planAfresh } from '../engine/plan.ts';
import { mergeTallies } from '../engine/tally.ts';
import type { Tally } from '../engine/types.ts';
import { describeThrown, InputError } from '../messages/errors.ts';
import { outcomeOf, rowLimit } from './outcome.ts';
import type { Reply, Request } from './pool.ts';
import { encodeRecord } from './records.ts';
import type { Piece } from './task.ts';
import { leftCount } from './tree.ts';

async function runPiece({ key, cell, first, count, whole }: Piece, { resources, rounds }: Request, records: Buffer[]) {
  const started = performance.now();
  const plan = await planAfresh(cell, resources);
  const onRounds = (done: number) => {
    if (rounds) rounds[0] += done;
  };

  async function runNode(first: number, count: number): Promise<Tally> {
    if (count > plan.blockSize) {
      const left = leftCount(count);
      return mergeTallies(await runNode(first, left), await runNode(first + left, count - left));
    }
    const { tally, rows } = await runBlock(cell, resources, first, count, onRounds);
    if (first < rowLimit(cell)) records.push(encodeRecord({ kind: 'rows', key, first, count, seconds: 0 }, rows));
    return tally;
  }

  const tally = await runNode(first, count);
  const value = whole ? outcomeOf(plan, tally) : tally;
  const seconds = (performance.now() - started) / 1000;
  records.push(encodeRecord({ kind: whole ? 'cell' : 'tally', key, first, count, seconds }, value));
}

/** What a worker thread does with a task. */
export async function runTask(request: Request): Promise<Reply> {
  const records: Buffer[] = [];
  if (request.rounds) request.rounds[0] = 0;
  for (const piece of request.task.pieces) {
    try {
      await runPiece(piece, request, records);
    } catch (error) {
      const { type, module } = piece.cell.policy;
      return {
        input: error instanceof InputError,
        message: `Cell ${piece.number} (${type ?? module?.path}): ${describeThrown(error)}`,
      };
    }
  }
  return Buffer.concat(records);
}
