import { offerLibrary } from './engine/libraries.ts';

export * from './library.ts';

offerLibrary(() => import('./library.ts'));
