import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis, type RedisOptions } from 'ioredis';
import { InputError, RunError } from '../messages/errors.ts';

const CONNECT_SECONDS = 5;
const RETRY_MS = 500;
const FAREWELL_MS = 500;
const NEEDED_RIGHTS = '~manyarms:* +@all -@dangerous +info';

export interface QueueOptions {
  signal?: AbortSignal;
  onMessage?: (text: string) => void;
}

/** The message never quotes the URL: in one that does not parse, a password could be anywhere. */
export function parseQueueUrl(text: string): RedisOptions {
  try {
    const { protocol, hostname, port, username, password, pathname, search, hash } = new URL(text);
    if (/^(redis|valkey)s?:$/.test(protocol) && hostname && /^(\/\d*)?$/.test(pathname) && !search && !hash) {
      const host = hostname.replace(/^\[|\]$/g, '');
      return {
        host,
        port: Number(port || 6379),
        username: decodeURIComponent(username) || undefined,
        password: decodeURIComponent(password) || process.env.MANYARMS_QUEUE_PASSWORD,
        db: Number(pathname.slice(1)),
        // Hosted servers are told apart by SNI, which Node sends only if asked and which may not be an address.
        tls: /^(redis|valkey)s:$/.test(protocol) ? { servername: isIP(host) ? undefined : host } : undefined,
      };
    }
  } catch {}
  throw new InputError(
    'queue: expected a URL of the form redis://HOST[:PORT][/DATABASE], or rediss:// for TLS; ' +
      'in a password, write characters such as / # ? % percent-encoded',
  );
}

export interface Connection {
  redis: Redis;
  /** What went wrong, without the password that a server may echo. */
  explain(error: unknown): RunError;
  /** Gives `farewell` a moment if the server is there, then disconnects. */
  close(farewell: () => Promise<unknown>): Promise<void>;
}

/** An answer of the server, unlike an outage or a lost lock. */
export const isServerError = (error: unknown): error is Error => (error as Error)?.name === 'ReplyError';

/** An answer that no later try will change. */
export const isRefusal = (error: unknown): boolean =>
  isServerError(error) && /NOPERM|NOAUTH|WRONGPASS|ACL failure|can't (run|access)|unknown command/i.test(error.message);

/** Waits second by second, so that a pause of this process is not blamed on the server. */
async function giveUp(signal?: AbortSignal): Promise<never> {
  for (let second = 0; second < CONNECT_SECONDS; second++) await sleep(1000, undefined, { signal, ref: false });
  throw new Error(`no answer in ${CONNECT_SECONDS} s`);
}

/** Fails quickly if the server is not there. Once connected, commands wait for it through any outage. */
export async function connect(url: string, { signal, onMessage }: QueueOptions): Promise<Connection> {
  const options = parseQueueUrl(url);
  const server = `the queue server at ${options.host}:${options.port}`;
  const reasonOf = (error: unknown) => {
    const { message, code } = error as NodeJS.ErrnoException;
    const advice = /^NOPERM|ACL failure/.test(message) ? `; its ACL must allow ${NEEDED_RIGHTS}` : '';
    const reason = (message || code || 'no reason given') + advice;
    return options.password ? reason.replaceAll(options.password, '***') : reason;
  };
  const redis = new Redis({
    ...options,
    maxRetriesPerRequest: null,
    retryStrategy: () => RETRY_MS,
    disconnectTimeout: FAREWELL_MS,
    keepAlive: 10_000,
  });
  try {
    await new Promise((resolve, reject) => {
      // BullMQ works by scripts, which an ACL may forbid.
      redis.on('error', reject).once('ready', () => redis.eval('return 1', 0).then(resolve, reject));
      giveUp(signal).catch(reject);
    });
  } catch (error) {
    redis.disconnect();
    signal?.throwIfAborted();
    throw new RunError(`Cannot connect to ${server}: ${reasonOf(error)}`);
  }

  const lost = () => {
    onMessage?.(`Lost ${server}; waiting for it to return`);
    redis.once('ready', () => {
      onMessage?.(`Reconnected to ${server}`);
      redis.once('reconnecting', lost);
    });
  };
  redis.once('reconnecting', lost);
  return {
    redis,
    explain: (error) => new RunError(`Cannot use ${server}: ${reasonOf(error)}`),
    async close(farewell) {
      if (redis.status === 'ready') {
        await Promise.race([farewell().catch(() => {}), sleep(FAREWELL_MS, undefined, { ref: false })]);
      }
      redis.disconnect();
    },
  };
}

/** Resolves once the signal is aborted; never, without one. */
export const aborted = (signal?: AbortSignal) =>
  new Promise<unknown>((resolve) => (signal?.aborted ? resolve(null) : signal?.addEventListener('abort', resolve)));
