import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { foreign } from '../../src/languages/foreign/index.js';
import { inMemory } from '../../src/run/workspace.js';

/** The header of each write in the files that are given, with `?` where it is not written out. */
async function writes(files: Record<string, string>, given = Object.keys(files)) {
  const texts = new Map(Object.entries(files).map(([name, text]) => [`/${name}`, text]));
  const inputs = given.map((name) => ({ file: `/${name}`, named: false }));
  const { ledger = [] } = await foreign.read(inputs, inMemory(texts));
  return ledger.map((entry) => (entry.kind === 'write' && entry.header) || '?');
}

const raw = String.raw;
const notebook = (...cells: object[]) => JSON.stringify({ cells }, null, 1);

const WRITES: [extension: string, code: string, header?: string][] = [
  ['go', 'var s = json.RawMessage(`{"hub":{"type":"string","x-mcp-header":"Hub"}}`)'],
  ['go', raw`s := "{\"type\":\"string\", \"x-mcp-header\": \"Hub\"}"`],
  ['go', 'p.Extra = map[string]any{"x-mcp-header": "Hub"}'],
  ['go', 'p.Extra = map[string]any{"x-mcp-header": true}', '?'],
  ['go', 'p.Extra = map[string]any{\n\t"x-mcp-header": name,\n}', '?'],
  ['go', 'p.Extra["x-mcp-header"] = "Hub"'],
  ['go', 'p.Extra["x-mcp-header"] = "Hub" + suffix', '?'],
  ['go', raw`p.Extra["x-mcp-\u0068eader"] = "Hub"`],
  ['go', 'p.Extra["x-mcp-" + "header"] = "Hub"'],
  ['go', 'p.Extra["X-MCP-Header"] = "Hub"'],
  ['go', 'u := "http://a"; p["x-mcp-header"] = "Hub"'],
  ['go', 'switch k {\ncase "hub": p["x-mcp-header"] = "Hub"\n}'],
  ['go', 'Hub string `json:"hub" jsonschema_extras:"x-mcp-header=Hub"`'],
  ['go', 'Hub string `json:"hub" x-mcp-header:"Hub"`'],
  ['go', 'const key = "x-mcp-header"\nvar extra = map[string]any{key: "Hub"}'],
  ['go', 'func f() {\n\tk := "x-mcp-header"\n\tp.Extra[k] = "Hub"\n}'],
  ['go', 'type P struct {\n\tH string `json:"x-mcp-header,omitempty"`\n}\nvar p = P{H: "Hub"}'],
  ['go', 'mcp.WithString("hub", mcp.WithMCPHeader("Hub"))'],
  ['rs', '#[mcp_header("Hub")]\nhub: String,'],
  ['fs', 'let track ([<McpHeader("Hub")>] hub: string) = hub'],
  ['go', 'sjson.Set(schema, "x-mcp-header", "Hub")'],
  ['go', 'var spec = `\nhub:\n  x-mcp-header: Hub\n`'],
  ['rs', '#[schemars(extend("x-mcp-header" = "Hub"))]\nhub: Option<String>,'],
  ['rs', `fn f<'a>(s: &'a str) { json!({ "x-mcp-header": "Hub" }) }`],
  ['rs', 'map.insert("x-mcp-header".to_string(), Value::String("Hub".into()));'],
  ['rs', 'map.insert(String::from("x-mcp-header"), json!("Hub"));'],
  ['rs', 'Map::from_iter([("x-mcp-header".into(), json!("Hub"))])'],
  ['rs', `const KEY: &'static str = "x-mcp-header";\nfn f() { s.insert(KEY.into(), name); }`, '?'],
  ['rs', 'let s = r#"{"$ref": "http://a", "x-mcp-header": "Hub"}"#;'],
  ['rs', 'hashmap! { "x-mcp-header" => "Hub" }'],
  ['rs', '#[serde(rename = "x-mcp-header")]\npub header: String,\n}\nP { header: "Hub".into() }'],
  ['cs', 'string Track([McpHeader("Hub")] string? hub = null)'],
  ['cs', 'string Track([Description("Where, or [any]"), McpHeader("Hub")] string hub)'],
  ['cs', 'string Track([ModelContextProtocol.Server.McpHeaderAttribute(name: "Hub")] string hub)'],
  ['cs', 'string Track([McpHeader(Names.Hub)] string hub)', '?'],
  ['cs', 'var s = @"{""x-mcp-header"": ""Hub""}";'],
  ['cs', 'new JsonObject { ["x-mcp-header"] = "Hub" }'],
  ['cs', 'new Dictionary<string, object> { { "x-mcp-header", "Hub" } }'],
  ['java', 'String track(@McpParamHeader("Hub") String hub)'],
  ['java', 'String track(@ToolArg @McpParamHeader String hub)', '?'],
  ['java', 'Map.of("type", "string", "x-mcp-header", "Hub")'],
  ['java', '@Extension(name = "x-mcp-header", value = "Hub")'],
  ['java', 'static final String KEY = "x-mcp-header";\nvoid f() { node.put(KEY, "Hub"); }'],
  ['kt', 'fun track(@param:McpParamHeader(value = "Hub") hub: String)'],
  ['kt', 'mapOf("type" to "string", "x-mcp-header" to "Hub")'],
  ['rb', 'hub: { type: "string", "x-mcp-header": "Hub" }'],
  ['rb', "{ 'x-mcp-header' => 'Hub' }"],
  ['rb', 'property :hub, x_mcp_header: "Hub"'],
  ['php', "['type' => 'string', 'x-mcp-header' => 'Hub']"],
  ['php', "function track(#[McpHeader('Hub')] string $hub)"],
  ['php', "const KEY = 'x-mcp-header';\n$schema = [self::KEY => 'Hub'];"],
  ['ex', '%{"type" => "string", "x-mcp-header" => "Hub"}'],
  ['cpp', 'json s = {{"type", "string"}, {"x-mcp-header", "Hub"}};'],
  ['swift', 'let s: Value = ["x-mcp-header": .string("Hub")]'],
  ['clj', '{:type "string" :x-mcp-header "Hub"}'],
  ['sh', `jq '.properties.hub["x-mcp-header"] = "Hub"' tools.json`],
  ['yaml', 'hub:\n  description: |\n    Where to.\n  x-mcp-header: Hub # routes\n'],
  ['yaml', '\uFEFFhub:\r\n  x-mcp-header: Hub\r\n'],
  ['yaml', 'properties:\n  description:\n    x-mcp-header: "Hub"\n'],
  ['yaml', '- description: Where to\n  x-mcp-header: Hub\n'],
  ['yaml', 'hub: { type: string, x-mcp-header: Hub }'],
  ['yaml', 'hub:\n  x-mcp-header: *name\n', '?'],
  ['yaml', 'data:\n  tools.json: |\n    {"x-mcp-header": "Hub"}\n'],
  ['toml', '[properties.hub]\nx-mcp-header = "Hub"'],
  ['toml', 'hub = { type = "string", "x-mcp-header" = "Hub" }'],
  ['properties', 'tool.hub.x-mcp-header=Hub'],
  ['xml', '<param name="hub" x-mcp-header="Hub"/>'],
  [
    'vue',
    `<p>It's here</p>\n<script setup>\nz.string().meta({ 'x-mcp-header': 'Hub' })\n</script>`,
  ],
  ['ipynb', notebook({ cell_type: 'code', source: ['# Hub\n', 'e = {"x-mcp-header": "Hub"}\n'] })],
  ['scala', 'def schema(name: String) = Map("x-mcp-header" -> "Hub")'],
  ['kt', 'when (kind) { Hub -> mapOf("x-mcp-header" to "Hub") }'],
  ['cs', 'new KeyValuePair<string, JsonNode>("x-mcp-header", "Hub")'],
  ['java', 'builder.keyword("x-mcp-header", "Hub")'],
  ['ex', 'put_in(schema, ["properties", "hub", "x-mcp-header"], "Hub")'],
  ['go', 'sjson.Set(schema, "properties.hub.x-mcp-header", "Hub")'],
  ['svelte', `<script>const KEY = 'x-mcp-header'; meta({ [KEY]: 'Hub' })</script>`],
  ['yaml', 'hub:\n  x-mcp-header:\n  type: string\n', '?'],
  ['yaml', 'hub:\n  x-mcp-header: the hub to use\n', 'the hub to use'],
  ['tmpl', '{"x-mcp-header": "{{ .Name }}"}', '?'],
];

const NO_WRITES: [extension: string, code: string][] = [
  ['md', '```json\n{"x-mcp-header": "Hub"}\n```'],
  ['txt', 'Our tools use `"x-mcp-header": "Hub"`.'],
  ['txt', 'See the notes on\nx-mcp-header: it names the header to send.'],
  ['txt', '# Guide\n```\n{"x-mcp-header": "Hub"}\n```'],
  ['go', 'const (\n\txMCPHeader = "x-mcp-header"\n)'],
  ['go', 'seen := property{\n\tXMCPHeader: raw,\n}'],
  ['java', 'stripKeyword(schema, "x-mcp-header", depth);'],
  ['html', '<pre>{"x-mcp-header": "Hub"}</pre>'],
  ['bin', '\0{"x-mcp-header":"Hub"}'],
  ['go', '// {"x-mcp-header": "Hub"}\n/*\n{"x-mcp-header": "Hub"}\n*/'],
  ['go', 'name, ok := p["x-mcp-header"].(string)'],
  ['go', 'if p["x-mcp-header"] == nil {}'],
  ['go', 'delete(p, "x-mcp-header")'],
  ['go', 'switch key {\ncase "$id", "x-mcp-header":\n\tcontinue\n}'],
  ['go', 'switch key {\ncase "$id",\n\t"x-mcp-header":\n\tcontinue\n}'],
  ['go', 'var strip = []string{"x-mcp-header", "$schema"}'],
  ['go', 'var strip = map[string]bool{"x-mcp-header": true}'],
  ['go', 'var strip = map[string]struct{}{"x-mcp-header": {}}'],
  ['go', 'return fmt.Errorf("x-mcp-header: %w", err)'],
  ['go', raw`errors.New("add \"x-mcp-header\": \"Name\" to it")`],
  ['go', 'log.Info("dropped", "x-mcp-header", name)'],
  ['go', 'request.Header.Set("X-Mcp-Header", "trace")'],
  ['go', 'out["x-mcp-header"] = in["x-mcp-header"]'],
  ['go', 'type P struct {\n\tH string `json:"x-mcp-header"`\n}\nfunc f() { use(p.H) }'],
  ['go', 'const xMcpHeader = "x-mcp-header"\nfunc f() { delete(p, xMcpHeader) }'],
  ['rs', '/// #[schemars(extend("x-mcp-header" = "Hub"))]'],
  ['rs', 'match key { "title" | "x-mcp-header" => {} "x-mcp-header" => continue, }'],
  ['rs', 'const KEY: &str = "x-mcp-header";\nfn f() { s.get(KEY); s.remove(KEY); }'],
  ['rs', 'for key in ["x-mcp-header", "title"] { s.remove(key); }'],
  ['rs', '#[serde(rename = "x-mcp-header")]\nheader: Option<String>,'],
  ['cs', 'if (p.TryGetProperty("x-mcp-header", out var name)) {}'],
  ['cs', 'throw new Exception("It has [McpHeader(name)] twice.");'],
  [
    'cs',
    'var a = p.GetCustomAttribute<McpHeaderAttribute>(); var b = new McpHeaderAttribute("A");',
  ],
  ['cs', 'string[] strip = { "x-mcp-header", "title" };'],
  ['java', 'import io.quarkiverse.mcp.server.http.McpParamHeader;\n@interface McpParamHeader {}'],
  ['java', 'Set.of("x-mcp-header", "title"); node.getOrDefault("x-mcp-header", "");'],
  ['kt', 'when (key) { "x-mcp-header" -> skip() }'],
  ['rb', '# "x-mcp-header": "Hub"\nschema.except("x-mcp-header", "title")'],
  ['php', "$name = $p['x-mcp-header'] ?? null; array_key_exists('x-mcp-header', $p);"],
  ['php', "$strip = ['title' => true, 'x-mcp-header' => true];"],
  ['ex', 'defp name(%{"x-mcp-header" => name}), do: name'],
  ['lua', 'schema["x-mcp-header"] = nil'],
  ['sh', `curl -H "x-mcp-header: a" $URL | grep '"x-mcp-header":' | jq 'del(.["x-mcp-header"])'`],
  ['yaml', '# x-mcp-header: Hub\nstrip:\n  - x-mcp-header\n'],
  ['yaml', 'description: |\n  Write this:\n\n  x-mcp-header: Hub\n'],
  ['yaml', 'properties:\n  x-mcp-header:\n    type: string\n'],
  ['yaml', '- name: Check x-mcp-header\n  run: npx mcp-header-fix check'],
  ['ipynb', notebook({ cell_type: 'markdown', source: ['{"x-mcp-header": "Hub"}'] })],
  ['ipynb', notebook({ cell_type: 'code', source: [], outputs: ['{"x-mcp-header": "Hub"}'] })],
  ['ipynb', notebook({ cell_type: 'code', source: ['# {"x-mcp-header": "Hub"}\n'] })],
];

describe('a file with no reader', () => {
  test.each(WRITES)('writes the annotation in %s: %s', async (extension, code, header = 'Hub') => {
    expect(await writes({ [`a.${extension}`]: code })).toEqual([header]);
  });

  test.each(NO_WRITES)('enters nothing in %s: %s', async (extension, code) => {
    expect(await writes({ [`a.${extension}`]: code })).toEqual([]);
  });

  test('is followed to a constant in another file, also one that the run was not given', async () => {
    const files = {
      'keys/keys.go': 'const Routing = "x-mcp-header"',
      'tools.go': 'schema.Extra = map[string]any{keys.Routing: "Hub"}',
      'other.go': 'const Routing = "route"\nvar schema = map[string]any{Routing: "No"}',
    };
    expect(await writes(files)).toEqual(['Hub']);
    expect(await writes(files, ['tools.go'])).toEqual(['Hub']);
  });

  test('gives the same however it is saved', async () => {
    const cases = [...WRITES, ...NO_WRITES].filter(([extension]) => extension !== 'ipynb');
    const saved = fc.record({
      mark: fc.boolean(),
      end: fc.constantFrom('\n', '\r\n', '\r'),
      blank: fc.nat(3),
    });
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...cases), saved, async ([extension, code], how) => {
        const lines = '\n'.repeat(how.blank) + code.replace('\uFEFF', '') + '\n'.repeat(how.blank);
        const text = (how.mark ? '\uFEFF' : '') + lines.replace(/\r?\n/g, how.end);
        const name = `a.${extension}`;
        expect(await writes({ [name]: text })).toEqual(await writes({ [name]: code }));
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  test('is searched whatever its size', async () => {
    const blob = 'A'.repeat(2 ** 23);
    const many = 'p["x-mcp-header"] = "Hub"\n'.repeat(200);
    const files = {
      'a.go': `var blob = "${blob}"\n/*${'\n'.repeat(2 ** 18)}*/\n${many}`,
      'a.ipynb': notebook({ outputs: [blob] }, { cell_type: 'code', source: many }),
    };
    expect(await writes(files)).toHaveLength(400);
  });

  test('keeps a local variable to its own file', async () => {
    const reader = 'func f() {\n\tkey := "x-mcp-header"\n\tdelete(schema, key)\n}';
    expect(await writes({ 'a.go': reader, 'b.go': 'schema[key] = "No"' })).toEqual([]);
  });

  test('has a tight place, a reason and a remedy', async () => {
    const text = '// é\r\n#[schemars(extend("x-mcp-header" = "Hub"))]';
    const workspace = inMemory(new Map([['/a.rs', text]]));
    const { ledger } = await foreign.read([{ file: '/a.rs', named: true }], workspace);
    const place = { file: '/a.rs', offset: text.indexOf('"x'), end: text.indexOf(' = ') };
    expect(ledger).toEqual([
      { kind: 'write', place, header: 'Hub', reason: 'Rust source is not read.' },
    ]);
    expect(foreign.remedy!('/a.rs', 'unreachable')).toContain('#[schemars(inline)]');
  });
});

test.each([
  ['a.go', 'h := r.GetMcpHeader("Hub"); c.WithMcpHeader("Mcp-Session-Id")'],
  ['a.http', 'POST /mcp\nX-MCP-Header: abc'],
  ['CHANGELOG', '- x-mcp-header: new'],
  ['openapi.yaml', 'x-mcp: Hub\n"x-mcp": Hub'],
])('%s with %j writes nothing', async (name, text) => {
  expect(await writes({ [name]: text })).toEqual([]);
});
