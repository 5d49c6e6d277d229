// The pages that are measured, and a model that always chooses the same tool.

import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

const SUBJECTS = ['invoices', 'flights', 'recipes', 'parcels', 'tickets', 'photos', 'contacts'];

/** A definition of the size that real sites have. One of its parameters has no description. */
export function definition(index, subjects = SUBJECTS) {
  return {
    name: `list_${index}`,
    description: `List the ${subjects[index % subjects.length]} of group ${index} that match a query, newest first.`,
    inputSchema: {
      type: 'object',
      properties: {
        query: { type: 'string', description: 'Words to look for' },
        limit: { type: 'integer', minimum: 1, maximum: 50, description: 'The most rows to return' },
        order: { type: 'string', enum: ['newest', 'oldest'] },
      },
      required: ['query'],
    },
    annotations: { readOnlyHint: true },
  };
}

/** Runs in the page, and becomes its global `site`. */
function createSite(define, subjects) {
  const context = document.modelContext;
  const query = new URLSearchParams(location.search);
  const amount = (name) => Number(query.get(name) ?? 0);
  const add = (name, execute, properties = { text: { type: 'string', description: 'Any words' } }) =>
    context.registerTool({
      name,
      description: `Answer as ${name} does.`,
      inputSchema: { type: 'object', properties },
      annotations: { readOnlyHint: true },
      execute,
    });
  const addTools = (count) =>
    Promise.all(Array.from({ length: count }, (_, i) => context.registerTool({ ...define(i, subjects), execute: () => [] })));

  let answers = 0;
  const row = (id) => ({ id: 1e6 + id, title: 'One row of a long list of search results', price: 12.5 });
  const rows = Array.from({ length: amount('bytes') / JSON.stringify(row(0)).length }, (_, id) => row(id));
  const field = (i) => [`field_${i}`, { type: ['string', 'integer', 'boolean'][i % 3], description: `Value ${i}` }];
  const ready = Promise.all([
    add('echo', (input) => (query.has('plain') ? input : { answer: `answer-${++answers}.`, rows })),
    amount('fields') && add('form', () => '', Object.fromEntries(Array.from({ length: amount('fields') }, (_, i) => field(i)))),
    addTools(Math.max(0, amount('tools') - 1)),
  ]);

  async function callEcho(count) {
    const echo = (await context.getTools()).find((tool) => tool.name === 'echo');
    const start = performance.now();
    // In waves, so that the page's own pending promises do not dominate a long run.
    for (let done = 0; done < count; done += 10_000) {
      const length = Math.min(10_000, count - done);
      await Promise.all(Array.from({ length }, (_, i) => context.executeTool(echo, { text: `call ${done + i}.` })));
    }
    return performance.now() - start;
  }
  return { ready, add, addTools, callEcho };
}

function page({ pathname, searchParams }) {
  const frames = Array.from({ length: Number(searchParams.get('frames')) }, (_, i) => `<iframe src="/text?${i}"></iframe>`);
  const script = `<script>var site = (${createSite})(${definition}, ${JSON.stringify(SUBJECTS)});</script>`;
  return `<!doctype html><title>Benchmark</title><link rel="icon" href="data:,">
    ${pathname === '/' ? script : ''}${'<p>Some text, as any page has.</p>'.repeat(20)}${frames.join('')}`;
}

/** A streamed chat completion: a call of `echo`, and after its result a last word. */
function completion({ messages }) {
  const call = { index: 0, id: 'call_1', type: 'function', function: { name: 'echo', arguments: '{"text":"hi"}' } };
  const choice =
    messages.at(-1).role === 'tool'
      ? { delta: { content: 'Done.' }, finish_reason: 'stop' }
      : { delta: { tool_calls: [call] }, finish_reason: 'tool_calls' };
  return `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\ndata: [DONE]\n\n`;
}

export async function serveSite() {
  const server = http.createServer(async (request, response) => {
    const isModel = request.method === 'POST';
    const body = isModel ? completion(JSON.parse(await text(request))) : page(new URL(request.url, 'http://localhost'));
    response.writeHead(200, { 'content-type': isModel ? 'text/event-stream' : 'text/html' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, url: (query = {}, path = '/') => `${origin}${path}?${new URLSearchParams(query)}` };
}
