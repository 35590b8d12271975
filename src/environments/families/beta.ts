import { betaDraw } from '../../kernel/index.ts';
import { parameter } from '../../model/parameters.ts';
import { defineFamily } from './family.ts';

const shape = (doc: string) => parameter.number({ doc, min: 1e-100, max: 1e15 });

export default defineFamily({
  type: 'beta',
  summary: 'Beta(a, b) rewards in [0, 1], with mean a / (a + b)',
  fields: { a: shape('The first shape'), b: shape('The second shape') },
  lists: { a: 'a', b: 'b' },
  describe: ({ a, b }) => ({ mean: a / (a + b), spread: Math.sqrt((a * b) / (a + b + 1)) / (a + b), range: [0, 1] }),
  needs: ['stream'],
  trace({ each }) {
    const [a, b] = [each((arm) => arm.a), each((arm) => arm.b)];
    return (arm, { stream }) => betaDraw(stream, a(arm), b(arm));
  },
});
