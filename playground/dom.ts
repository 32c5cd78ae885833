import { printable } from '../src/report/printable.js';

export type Child = Node | string | false | undefined;

/** Makes an element. A string becomes a text node with its invisible characters spelt out. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  props: Partial<HTMLElementTagNameMap[Tag]> | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  Object.assign(element, typeof props === 'string' ? { className: props } : props);
  if (children.length > 0) fill(element, children);
  return element;
}

export function fill(element: Element, children: readonly Child[]): void {
  element.replaceChildren();
  for (const child of children) {
    if (child) element.append(typeof child === 'string' ? printable(child, '\t') : child);
  }
}

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

const PAGE = 200;

/**
 * Fills `holder` a page at a time, since a large input has more rows than a browser lays out. The
 * item at the index `needed` is there from the start.
 */
export function paged<Item>(
  holder: HTMLElement,
  items: readonly Item[],
  render: (item: Item) => Node,
  frame: HTMLElement = holder,
  needed = 0,
): Child[] {
  let shown = 0;
  const more = h('button', { type: 'button', className: 'more', onclick: showMore });
  function showMore(): void {
    holder.append(...items.slice(shown, (shown += PAGE)).map(render));
    more.textContent = `Show more (${items.length - shown} left)`;
    more.hidden = shown >= items.length;
  }
  do showMore();
  while (shown <= needed);
  return [frame, items.length > PAGE && more];
}
