export { etcProblemOf } from './cell.ts';
export { type EtcProblem, type EtcRegret, type ExactEtc, exactEtc } from './etc.ts';
export { type ExactCase, exactStudy } from './study.ts';
