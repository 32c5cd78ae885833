import { formatPath } from '../src/analyze/routes.js';
import type { Header, HeaderType } from '../src/analyze/schema.js';
import { encodeValue, fieldName, utf8 } from '../src/explain/headers.js';
import { plural } from '../src/report/printable.js';
import { byId, fill, h, type Child } from './dom.js';

/** Stands in where a tool has no header, since a value is encoded the same for any. */
const EXAMPLE: Header = { name: 'Example', path: [], type: 'string' };
const FIRST_VALUES: Readonly<Record<HeaderType, string>> = {
  string: '"Zürich"',
  integer: '42',
  boolean: 'true',
};
const PRESETS = [
  '"eu-1"',
  '"Zürich"',
  '" padded "',
  '"a\\nb"',
  '"=?base64?x?="',
  '42',
  'true',
  'null',
];
const MOST_CHARACTERS = 120;

/** Sets up the value panel, and returns the function that gives it a tool's headers. */
export function createValuePanel(): (headers: readonly Header[]) => void {
  const select = byId<HTMLSelectElement>('header');
  const input = byId<HTMLInputElement>('value');
  const asJson = byId<HTMLInputElement>('as-json');
  let headers: readonly Header[] = [];
  let type: HeaderType | undefined;

  const draw = (): void => {
    const header = headers[select.selectedIndex] ?? EXAMPLE;
    if (type !== header.type) set(FIRST_VALUES[(type = header.type)]);
    fill(byId('encoding'), encodingView(header, input.value, asJson.checked));
  };
  /** Shows a value as plain text where that loses nothing. */
  const set = (json: string): void => {
    const plain = /^"(\S|\S[^\\]*\S)"$/.exec(json)?.[1];
    input.value = plain ?? json;
    asJson.checked = plain === undefined;
  };

  for (const control of [select, input, asJson]) control.addEventListener('input', draw);
  const preset = (json: string): HTMLElement => {
    const onclick = (): void => {
      set(json);
      draw();
    };
    return h('button', { type: 'button', onclick }, json);
  };
  fill(byId('presets'), PRESETS.map(preset));

  return (next) => {
    const chosen = select.value;
    headers = next;
    const options = headers.map(({ name, path, type: own }) =>
      h(
        'option',
        { value: name, selected: name === chosen },
        `${name} (${own} ${formatPath(path)})`,
      ),
    );
    fill(select, options.length > 0 ? options : [h('option', {}, 'Example (none is sent)')]);
    draw();
  };
}

function encodingView(header: Header, typed: string, asJson: boolean): Child[] {
  let argument: unknown;
  try {
    argument = !asJson ? typed : typed.trim() === '' ? undefined : JSON.parse(typed);
  } catch {
    return [h('p', 'note', 'This is not JSON. A string needs double quotes.')];
  }
  const encoding = encodeValue(argument, header === EXAMPLE ? undefined : header.type);
  const why = h('dd', 'muted', encoding.notes.join(' ') || 'It goes as it is.');
  const rows =
    encoding.kind === 'omitted'
      ? [h('dt', {}, 'As sent'), h('dd', 'wire', 'No header'), why]
      : [
          h('dt', {}, `UTF-8, ${plural(utf8(encoding.text).length, 'byte')}`),
          h('dd', 'bytes', ...bytesView(encoding.text)),
          h('dt', {}, 'As sent'),
          h('dd', 'wire', `${fieldName(header)}: ${encoding.value}`),
          why,
        ];
  return [h('dl', 'encoding', ...rows)];
}

function bytesView(text: string): Child[] {
  const characters = Array.from(text);
  const cells = characters.slice(0, MOST_CHARACTERS).map((character) => {
    const bytes = utf8(character).map((byte) => byte.toString(16).toUpperCase().padStart(2, '0'));
    const shown = character === ' ' ? '␣' : JSON.stringify(character).slice(1, -1);
    const isPlain = /[ -~]/.test(character);
    return h(
      'span',
      isPlain ? 'quiet' : 'warn',
      h('b', {}, /[!-~]/.test(character) ? character : shown),
      bytes.join(' '),
    );
  });
  return [...cells, characters.length > MOST_CHARACTERS && '…'];
}
