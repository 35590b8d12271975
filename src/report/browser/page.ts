import type { Digest } from '../digest/types.ts';
import { sections } from '../figures/index.ts';
import { controls, scaleToggles } from '../page/controls.ts';
import { element } from '../page/dom.ts';
import { figureElement } from '../page/figure.ts';
import { rankingTable } from '../page/table.ts';
import { everything, select, wholeView } from '../view.ts';

function unpack(base64: string): Promise<Digest> {
  const packed = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

async function start(main: HTMLElement): Promise<void> {
  // Text is drawn, and tips are measured, only once the font is ready.
  await Promise.allSettled([...document.fonts].map((face) => face.load()));
  const whole = wholeView(await unpack(document.querySelector('#digest')?.textContent ?? ''));
  const selection = everything();
  let width = 0;

  function redraw(): void {
    const focused = document.activeElement;
    width = main.clientWidth;
    const view = select(whole, selection);
    const parts = sections(view).map(({ title, figures }) =>
      element('section', {}, [
        element('h2', {}, [title]),
        ...(figures.some((figure) => figure.scalable) ? [scales] : []),
        ...figures.map((figure) => figureElement(figure, width)),
      ]),
    );
    main.replaceChildren(...parts);
    if (view.entries.length === 0) main.append(element('p', {}, ['No cell matches these choices.']));
    else if (!view.digest.timedOnly) (parts[0] ?? main).append(rankingTable(view));
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    main.ariaBusy = 'false';
  }

  const scales = scaleToggles(selection, redraw);
  document.querySelector('#controls')?.append(...controls(whole, selection, redraw));
  redraw();
  let pending: ReturnType<typeof setTimeout> | undefined;
  new ResizeObserver(() => {
    clearTimeout(pending);
    if (main.clientWidth !== width) pending = setTimeout(redraw, 100);
  }).observe(main);
}

void start(document.getElementsByTagName('main')[0]);
