import { formatPath } from '../src/analyze/routes.js';
import type { Header, HeaderType } from '../src/analyze/schema.js';
import { encodeValue, fieldName, utf8 } from '../src/explain/headers.js';
import { plural } from '../src/report/printable.js';
import { byId, fill, h, type Child } from './dom.js';

/** Stands in where a tool has no header, since a value is encoded the same for any. */
const EXAMPLE: Header = { name: 'Example', path: [], type: 'string' };
/** As JSON. A header starts with the first of its type. */
const PRESETS: Readonly<Record<HeaderType, readonly [string, ...string[]]>> = {
  string: ['"Zürich"', '"eu-1"', '" padded "', '"a\\nb"', '"=?base64?x?="', 'null'],
  integer: ['42', '-7', '9007199254740993', 'null'],
  boolean: ['true', 'false', 'null'],
};
const MOST_CHARACTERS = 120;

/** Sets up the value panel, and returns the function that gives it a tool's headers. */
export function createValuePanel(): (headers: readonly Header[]) => void {
  const select = byId<HTMLSelectElement>('header');
  const input = byId<HTMLTextAreaElement>('value');
  let headers: readonly Header[] = [];
  let type: HeaderType | undefined;

  const draw = (): void => {
    const header = headers[select.selectedIndex] ?? EXAMPLE;
    if (type !== header.type) {
      type = header.type;
      fill(byId('presets'), PRESETS[type].map(presetButton));
      set(PRESETS[type][0]);
    }
    input.rows = Math.min(input.value.split('\n').length, 4);
    const argument = input.placeholder === 'null' ? null : readArgument(input.value, type);
    fill(byId('encoding'), encodingView(header, argument));
  };
  /** Null cannot be typed for a string, so it shows as the placeholder of an empty field. */
  const set = (json: string): void => {
    input.placeholder = json === 'null' ? json : '';
    input.value = json.startsWith('"') ? (JSON.parse(json) as string) : json.replace('null', '');
  };
  const presetButton = (json: string): HTMLElement => {
    const onclick = (): void => {
      set(json);
      draw();
    };
    return h('button', { type: 'button', onclick }, json);
  };

  select.addEventListener('input', draw);
  input.addEventListener('input', () => {
    input.placeholder = '';
    draw();
  });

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

/** Typed text as a value of the header's type. Text that is no such value stays a string. */
function readArgument(typed: string, type: HeaderType): unknown {
  if (type === 'string') return typed;
  const word = typed.trim();
  if (word === '') return undefined;
  const isLiteral = /^(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?)$/.test(word);
  return isLiteral ? JSON.parse(word) : typed;
}

function encodingView(header: Header, argument: unknown): Child[] {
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
