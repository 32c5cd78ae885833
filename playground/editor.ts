import { byId, fill, h } from './dom.js';

export interface Editor {
  /** The text with the line ends that it came with, which a text area does not keep. */
  text(): string;
  load(text: string): void;
  /** Tints these lines, which count from 1. */
  mark(lines: ReadonlyMap<number, string>): void;
  goTo(line: number, column: number): void;
}

const TOKEN = /("(?:[^"\\]|\\.)*")(\s*:)?|-?\d[\d.eE+-]*|\b(?:true|false|null)\b/g;
/** A minified catalogue is one line, which is shown without colours. */
const LONGEST_COLOURED = 2000;

/** A text area over a backdrop that draws the visible lines, with numbers and colours. */
export function createEditor(onInput: () => void): Editor {
  const area = byId<HTMLTextAreaElement>('source');
  const backdrop = byId('backdrop');
  const lineHeight = Number.parseFloat(getComputedStyle(area).lineHeight);
  let given = '';
  let lines: string[] = [];
  let marks: ReadonlyMap<number, string> = new Map();

  const draw = (): void => {
    const first = Math.floor(area.scrollTop / lineHeight);
    const from = Math.max(first - 1, 0);
    const visible = lines.slice(from, first + area.clientHeight / lineHeight + 2);
    const plain = visible.some((line) => line.length > LONGEST_COLOURED);
    area.classList.toggle('plain', plain);
    backdrop.style.setProperty('--x', `${-area.scrollLeft}px`);
    backdrop.style.setProperty('--y', `${from * lineHeight - area.scrollTop}px`);
    const rows = visible.map((line, index) => {
      const number = from + index + 1;
      const code = plain ? undefined : highlight(line);
      return h('div', `line ${marks.get(number) ?? ''}`, h('i', {}, String(number)), code);
    });
    fill(backdrop, rows);
  };
  const read = (): void => {
    lines = area.value.split('\n');
    area.parentElement?.style.setProperty(
      '--digits',
      String(Math.max(String(lines.length).length, 2)),
    );
    draw();
  };

  area.addEventListener('scroll', draw);
  new ResizeObserver(draw).observe(area);
  area.addEventListener('paste', ({ clipboardData }) => {
    if (area.selectionEnd - area.selectionStart === area.textLength)
      given = clipboardData?.getData('text/plain') ?? '';
  });
  area.addEventListener('input', () => {
    read();
    onInput();
  });

  return {
    text() {
      const { value } = area;
      if (!given.includes('\r')) return value;
      if (given.replace(/\r\n?/g, '\n') === value) return given;
      return given.includes('\r\n') ? value.replaceAll('\n', '\r\n') : value;
    },
    load(text) {
      area.value = given = text;
      area.setSelectionRange(0, 0);
      area.scrollTo(0, 0);
      read();
    },
    mark(next) {
      marks = next;
      draw();
    },
    goTo(line, column) {
      const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
      area.setSelectionRange(start + column - 1, start + column - 1);
      area.focus();
      area.scrollTop = (line - 1) * lineHeight - area.clientHeight / 2;
    },
  };
}

/** The characters stay exactly as they are, so that the caret of the text area lines up. */
function highlight(line: string): HTMLElement {
  const code = h('span', 'code');
  let done = 0;
  for (const { 0: whole, 1: string, 2: colon, index } of line.matchAll(TOKEN)) {
    const text = string ?? whole;
    const key = string === '"x-mcp-header"' ? 'annotation' : 'key';
    const className = colon ? key : string ? 'string' : 'literal';
    code.append(line.slice(done, index), h('span', { className, textContent: text }));
    done = index + text.length;
  }
  code.append(line.slice(done));
  return code;
}
