export interface Sample {
  readonly title: string;
  readonly text: string;
}

export const SAMPLES: readonly Sample[] = [
  {
    title: 'Nested model',
    text: `{
  "name": "place_job",
  "inputSchema": {
    "$defs": {
      "Site": {
        "type": "object",
        "properties": {
          "zone": { "type": "string", "x-mcp-header": "Zone" },
          "rack": { "type": "integer" }
        }
      }
    },
    "type": "object",
    "required": ["command", "site"],
    "properties": {
      "command": {
        "type": "string",
        "description": "What to run"
      },
      "retries": { "type": "integer", "default": 0 },
      "site": { "$ref": "#/$defs/Site" }
    }
  }
}
`,
  },
  {
    title: 'Nullable field',
    text: `{
  "name": "search_orders",
  "inputSchema": {
    "type": "object",
    "properties": {
      "query": { "type": "string" },
      "region": {
        "anyOf": [{ "type": "string" }, { "type": "null" }],
        "default": null,
        "title": "Region",
        "x-mcp-header": "Region"
      }
    },
    "required": ["query"]
  }
}
`,
  },
  {
    title: 'Unused definition',
    text: `{
  "name": "list_invoices",
  "inputSchema": {
    "type": "object",
    "properties": {
      "tenant": { "type": "string", "x-mcp-header": "Tenant" }
    },
    "$defs": {
      "OldAccount": {
        "type": "object",
        "properties": {
          "tenant": { "type": "string", "x-mcp-header": "Tenant" }
        }
      }
    }
  }
}
`,
  },
  {
    title: 'Conforming',
    text: `{
  "name": "run_query",
  "inputSchema": {
    "type": "object",
    "properties": {
      "sql": { "type": "string" },
      "dryRun": { "type": "boolean", "x-mcp-header": "Dry-Run" },
      "target": {
        "type": "object",
        "properties": {
          "city": { "type": "string", "x-mcp-header": "City" },
          "shard": {
            "type": "integer",
            "minimum": 0,
            "maximum": 63,
            "x-mcp-header": "Shard"
          }
        }
      }
    }
  },
  "outputSchema": {
    "type": "object",
    "properties": {
      "seconds": { "type": "number", "x-mcp-header": "Seconds" }
    }
  }
}
`,
  },
  {
    title: 'Type array and untyped',
    text: `{
  "name": "send_message",
  "inputSchema": {
    "type": "object",
    "properties": {
      "queue": {
        "type": ["string", "null"],
        "x-mcp-header": "Queue"
      },
      "priority": {
        "enum": ["low", "normal", "high"],
        "x-mcp-header": "Priority"
      }
    }
  }
}
`,
  },
  {
    title: 'Model used twice',
    text: `{
  "name": "move_volume",
  "inputSchema": {
    "type": "object",
    "properties": {
      "from": { "$ref": "#/$defs/Site" },
      "to": { "$ref": "#/$defs/Site" }
    },
    "$defs": {
      "Site": {
        "type": "object",
        "properties": {
          "zone": { "type": "string", "x-mcp-header": "Zone" }
        }
      }
    }
  }
}
`,
  },
  {
    title: 'Bad names',
    text: `{
  "name": "create_ticket",
  "inputSchema": {
    "type": "object",
    "properties": {
      "team": { "type": "string", "x-mcp-header": "Team Name" },
      "board": { "type": "string", "x-mcp-header": "" },
      "label": { "type": "string", "x-mcp-header": "Label\\n" },
      "site": { "type": "string", "x-mcp-header": "Site" },
      "origin": { "type": "string", "x-mcp-header": "SITE" }
    }
  }
}
`,
  },
  {
    title: 'Array items',
    text: `{
  "name": "restart_hosts",
  "inputSchema": {
    "type": "object",
    "properties": {
      "hosts": {
        "type": "array",
        "items": {
          "type": "object",
          "properties": {
            "id": { "type": "integer", "maximum": 9223372036854775807 },
            "zone": { "type": "string", "x-mcp-header": "Zone" }
          }
        }
      }
    }
  }
}
`,
  },
  {
    title: 'No annotations',
    text: `{
  "name": "get_forecast",
  "inputSchema": {
    "type": "object",
    "properties": {
      "city": { "type": "string" },
      "days": { "type": ["integer", "null"] },
      "latitude": { "type": "number" },
      "fields": { "type": "array", "items": { "type": "string" } }
    },
    "required": ["city"]
  }
}
`,
  },
];
