# The hooks walk the repository instead of taking the staged names. A named JSON file with no tool
# in it, such as package.json, is an error, and a changed model can break a tool in another file.
- id: mcp-header-check
  name: check x-mcp-header annotations
  description: Find the x-mcp-header annotations that make MCP clients drop a tool
  entry: mcp-header-fix check
  language: node
  pass_filenames: false

- id: mcp-header-fix
  name: fix x-mcp-header annotations
  description: Rewrite the x-mcp-header annotations that make MCP clients drop a tool
  entry: mcp-header-fix fix
  language: node
  pass_filenames: false
