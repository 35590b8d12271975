import { observerFactories } from '../experiment/index.ts';
import { describeThrown, InputError, SettingError } from '../messages/errors.ts';
import type { Cell, Component, Resources } from '../model/cell.ts';
import type { Environment, Facts, PlainEnvironment } from '../model/environment.ts';
import type { Observer } from '../model/observer.ts';
import type { PlainPolicy, Policy, PolicySetting } from '../model/policy.ts';
import { MAX_ARMS } from '../model/settings.ts';
import { loadEnvironment, loadPolicy } from './definitions.ts';

/** A cell with its definitions, its data and all that they say of it. */
export interface Opened {
  cell: Cell;
  environment: Environment | PlainEnvironment;
  data: unknown;
  facts: Facts;
  policy: Policy | PlainPolicy;
  /** What the policy may know. */
  setting: PolicySetting;
  observers: Observer[];
}

export const resolve = <Value>(given: Value | ((setting: PolicySetting) => Value), setting: PolicySetting): Value =>
  given instanceof Function ? given(setting) : given;

/** Whatever a user's module throws while it is checked or traced becomes one message that names the module. */
export function blamingModule<Result>(
  kind: 'policy' | 'environment',
  { module }: Component,
  run: () => Result,
): Result {
  try {
    return run();
  } catch (thrown) {
    if (!module || thrown instanceof InputError) throw thrown;
    throw new SettingError(`${kind}.module`, `${module.path}: ${describeThrown(thrown)}`);
  }
}

async function openEnvironment(component: Component, horizon: number, resources: Resources) {
  const environment = await loadEnvironment(component, resources);
  const { parameters } = component;
  let data: unknown;
  if (environment.load) {
    const key = JSON.stringify([component.type ?? component.module, environment.dataKey?.(parameters) ?? parameters]);
    resources.data[key] ??= await environment.load(parameters, resources.paths);
    data = resources.data[key];
  }
  const facts = blamingModule('environment', component, () => environment.describe({ parameters, horizon, data }));
  if (!(Number.isInteger(facts?.arms) && facts.arms >= 1 && facts.arms <= MAX_ARMS)) {
    throw new SettingError('environment', `it must have from 1 to ${MAX_ARMS} arms, and has ${facts?.arms}`);
  }
  return {
    component,
    horizon,
    resources,
    environment,
    data,
    facts: facts.context && facts.changing === undefined ? { ...facts, changing: true } : facts,
  };
}

export async function environmentArms(component: Component, resources: Resources, horizon = 2 ** 31): Promise<number> {
  return (await openEnvironment(component, horizon, resources)).facts.arms;
}

function withEqualArms(facts: Facts): Facts {
  const asFirst = (values?: readonly number[]) => values?.map(() => values[0]);
  return { ...facts, means: asFirst(facts.means), sds: asFirst(facts.sds) };
}

let latest: { opened: Opened; resources: Resources } | undefined;

/** A worker plans and runs the same cell in a row, so the last one is kept. */
export async function openCell(cell: Cell, resources: Resources): Promise<Opened> {
  if (latest?.opened.cell === cell && latest.resources === resources) return latest.opened;
  const opened = await open(cell, resources);
  latest = { opened, resources };
  return opened;
}

/** Neighbouring cells of a sweep mostly share their environment. */
let latestWorld: Awaited<ReturnType<typeof openEnvironment>> | undefined;

async function open(cell: Cell, resources: Resources): Promise<Opened> {
  const { horizon, feedback } = cell;
  let world = latestWorld;
  if (world?.component !== cell.environment || world.horizon !== horizon || world.resources !== resources) {
    world = latestWorld = await openEnvironment(cell.environment, horizon, resources);
  }
  const { environment, data, facts: given } = world;
  const facts = cell.equalArms ? withEqualArms(given) : given;
  const { arms, range, model, sds, context } = facts;
  const policy = await loadPolicy(cell.policy, resources);
  if (policy.load) await policy.load();
  // A key that is added to a spread copy makes it slow to build and to read.
  const options: { warmup?: number } = Object.assign({}, cell.policy.options);
  const rewards = { arms, range, model, sds, context };
  const setting = { parameters: cell.policy.parameters, arms, horizon, rewards, feedback, options };
  blamingModule('policy', cell.policy, () => {
    options.warmup ??= resolve(policy.warmup ?? 1, setting);
    policy.check?.(setting);
  });
  if (policy.seesMeans && facts.unknownMeans) {
    throw new SettingError('policy.type', 'it needs the true means, and this environment has none');
  }
  const observers: Observer[] = [];
  for (const factory of [environment.observer, ...observerFactories]) {
    const made = factory?.({ cell, facts, data });
    const observer = made && (await made);
    if (observer) observers.push(observer);
  }
  return { cell, environment, data, facts, policy, setting, observers };
}

export const needs = ({ observers, cell }: Opened, what: 'statistics' | 'stops'): boolean =>
  observers.some((observer) => observer.needs?.[what]) || (what === 'statistics' && cell.keep.replicates);

/** Roughly the nanoseconds that a round takes. */
export function costOf({ policy, setting, facts, observers }: Opened): number {
  const usual = ('create' in policy ? 30 : 1) + setting.arms / 2;
  const watching = observers.reduce((sum, observer) => sum + (observer.cost ?? 0), 0);
  return 2 + resolve(policy.cost ?? usual, setting) + (facts.cost ?? 0) + watching;
}
