import type { Rule } from '../analyze/finding.js';

/** Why a rule matters and what to do about it, for readers who see a finding away from the docs. */
export const RULE_HELP: Readonly<Record<Rule, { readonly why: string; readonly remedy: string }>> =
  {
    'empty-name': {
      why: 'The annotation becomes the end of the header name Mcp-Param-Name, so clients drop a tool in which it is empty.',
      remedy: 'Choose a name. No fix invents one, since names are a contract with the gateway.',
    },
    'invalid-name': {
      why: 'The annotation becomes part of a header name, so it must be a string and an RFC 9110 token. Clients drop the tool otherwise.',
      remedy:
        'Choose a name of ASCII letters, digits and hyphens, and use the same at the gateway.',
    },
    'control-character': {
      why: 'A control character in a header name could end the header and start another, so clients drop the tool.',
      remedy: 'Remove the character, which is often a line end that was read in with the name.',
    },
    'duplicate-name': {
      why: 'Header names ignore case, and a header carries one argument. Clients count every annotation in the input schema, also in unused definitions.',
      remedy:
        'Rename one, or choose the argument that keeps the header with "mcp-header-fix fix --keep Name=path".',
    },
    'invalid-type': {
      why: 'Only a string, an integer or a boolean has one spelling in a header. Clients drop a tool that annotates a number, an object or an array.',
      remedy:
        '"mcp-header-fix fix" declares integer where the other keywords allow only whole numbers. Otherwise change the type, or annotate another argument.',
    },
    'ambiguous-type': {
      why: 'The specification is silent on a type array and on no type, and the official TypeScript and Python clients drop the tool. A nullable argument is the usual cause.',
      remedy:
        '"mcp-header-fix fix" declares the one type. A nullable argument stops offering null, and callers leave it out instead.',
    },
    'unsafe-integer': {
      why: 'A gateway that reads an integer beyond ±(2^53−1) as a double would route on another value.',
      remedy:
        'Narrow the bounds, as "mcp-header-fix fix --unsafe" does, or declare the argument as a string.',
    },
    unreachable: {
      why: 'Clients find an annotated argument by a chain of properties from the root, and resolve nothing. They drop a tool with an annotation under $defs, a union, a list or any other keyword.',
      remedy:
        '"mcp-header-fix fix" inlines references and restates compositions. An annotation in a list, a map or a conditional must move to a single argument.',
    },
    'unreadable-source': {
      why: 'Your code is never run, so a schema that depends on what happens at run time cannot be judged from its source.',
      remedy:
        'Check the running server with "mcp-header-fix check --stdio COMMAND" or "--url URL".',
    },
    unaccounted: {
      why: 'A pass claims that every annotation was judged. This one is in a language that is not read, or goes where the reader cannot follow, so its tool may be dropped.',
      remedy:
        'Check the source together with its server, by "mcp-header-fix check . --stdio COMMAND" or "--url URL". Leave test data out with .mcp-header-fix-ignore.',
    },
    'list-rejected': {
      why: 'Clients take or reject a tool list as a whole. One root without "type": "object", or one schema that the SDK cannot advertise, takes every tool with it.',
      remedy:
        '"mcp-header-fix fix" gives a root its type. Otherwise make the change that the message names.',
    },
    'old-revision': {
      why: 'Clients copy arguments into headers only under MCP 2026-07-28 or later. A server that negotiates an earlier revision gets none, whatever its tools say.',
      remedy: 'Upgrade the SDK or the framework to a release that speaks 2026-07-28.',
    },
    'missing-header': {
      why: 'The contract says that the gateway routes on this argument, and calls of this tool reach it without the header.',
      remedy:
        '"mcp-header-fix fix" adds the annotation. Excuse a tool that is not behind the gateway under "ignore" in mcp-header-fix.json.',
    },
    'wrong-header': {
      why: 'The argument goes under a name that the gateway does not know, so its calls are not routed.',
      remedy:
        'Rename the header, as "mcp-header-fix fix --unsafe" does. Callers with a cached tool list get error -32020 until they list again.',
    },
    'unused-header': {
      why: 'A header that no tool sends is a slip in the contract, or a sign that the server is not in the folder of the contract.',
      remedy: 'Correct the argument in mcp-header-fix.json, or remove the header from it.',
    },
    'changed-header': {
      why: 'A gateway that routes on the earlier header no longer gets it, or gets another value.',
      remedy:
        'Restore the header. If the change is meant, change the gateway first, and save the list again.',
    },
    'new-header': {
      why: 'A server enforces each header that it advertises, so callers with a cached tool list get error -32020 until they list again.',
      remedy: 'Tell callers or let their cached lists expire, and save the list again.',
    },
    'risky-name': {
      why: 'By default nginx removes a header whose name has an underscore or a dot. Clients add the prefix Mcp-Param- themselves, so a name that has it is sent with it twice.',
      remedy: 'Use letters, digits and hyphens, without the prefix, here and at the gateway.',
    },
    'untested-version': {
      why: 'Your own copy of a library is never run. Its schemas are made by the newest release that is known here, and a later one may emit others.',
      remedy:
        'Upgrade mcp-header-fix, or check the running server with "--stdio COMMAND" or "--url URL".',
    },
    'unused-ignore': {
      why: 'An ignore that outlives its finding would hide the next one.',
      remedy: 'Remove it.',
    },
    'sensitive-value': {
      why: 'Proxies can read and log headers, so the specification advises against annotating secrets and personal data.',
      remedy: 'Delete the annotation, and route on another argument.',
    },
    'lost-annotation': {
      why: 'The annotation is in the source but not in the schema that the server advertises. Clients keep the tool and send no header.',
      remedy:
        'Spell the key x-mcp-header, and attach it last, to the schema of the argument itself.',
    },
    portability: {
      why: 'The tool meets the seven clauses, but a released client drops it or sends none of its headers.',
      remedy: 'Make the change that the message names.',
    },
  };
