import type { Redis } from 'ioredis';
import { RunError } from '../messages/errors.ts';

const PATIENCE = 3;

/** Sending things again cures a restart or a passing shortage, but not a server that is too small for the run. */
export class Evictions {
  private evicted?: string;
  private setbacks = 0;

  constructor(private readonly redis: Redis) {}

  noteProgress(): void {
    this.setbacks = 0;
  }

  /** Throws if the server keeps evicting what the run sends. */
  async noteLoss(): Promise<void> {
    const info = await this.redis.info();
    const field = (name: string) => new RegExp(`^${name}:(\\S+)`, 'm').exec(info)?.[1];
    const evicted = field('evicted_keys');
    if (this.evicted !== undefined && Number(evicted) > Number(this.evicted)) this.setbacks++;
    this.evicted = evicted;
    if (this.setbacks < PATIENCE) return;
    throw new RunError(
      `The queue server is out of memory, and keeps evicting this run's data files or tasks ` +
        `(maxmemory ${field('maxmemory_human')}, maxmemory-policy ${field('maxmemory_policy')}): raise its maxmemory`,
    );
  }
}
