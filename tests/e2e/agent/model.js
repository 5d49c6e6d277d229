import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';

const event = (members) => `data: ${JSON.stringify({ id: 'chatcmpl-1', object: 'chat.completion.chunk', ...members })}\n\n`;
const delta = (members, reason = null) => event({ choices: [{ index: 0, delta: members, finish_reason: reason }] });
const ending = (reason) =>
  `${delta({}, reason)}${event({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 } })}data: [DONE]\n\n`;

/** Starts a stream with this text, and leaves it open. */
export const begins = (content) => (response) => {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(delta({ role: 'assistant', content }));
};

export const says = (content) => (response) => {
  begins(content)(response);
  response.end(ending('stop'));
};

/** Each call is `[name, input]`. A string is sent as the arguments' text. They arrive in two pieces, as OpenAI's do. */
export const calls = (...list) => (response) => {
  begins(null)(response);
  list.forEach(([name, input = {}], index) => {
    const json = typeof input === 'string' ? input : JSON.stringify(input);
    const pieces = [{ id: `call_${index}`, type: 'function', function: { name, arguments: json.slice(0, 3) } }, { function: { arguments: json.slice(3) } }];
    for (const piece of pieces) response.write(delta({ tool_calls: [{ index, ...piece }] }));
  });
  response.end(ending('tool_calls'));
};

/** Starts a whole-looking call, and drops the connection before the reply's end. */
export const breaksOff = (name, when) => (response) => {
  begins('Let me')(response);
  response.write(delta({ tool_calls: [{ index: 0, id: 'c', function: { name, arguments: '{}' } }] }), async () => (await when, response.destroy()));
};

export const fails = (status, message, headers) => (response) => {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ error: { message } }));
};

/** Why OpenAI would refuse this request, if it would. */
function fault({ messages, tools = [] }) {
  const made = messages.flatMap((message) => message.tool_calls ?? []);
  const names = tools.map((tool) => tool.function.name);
  if (![...names, ...made.map((call) => call.function.name)].every((name) => /^[\w-]{1,64}$/.test(name))) return 'A name does not match the pattern.';
  if (new Set(names).size < names.length) return 'Tool names must be unique.';
  if (tools.some(({ function: { parameters } }) => parameters.type !== 'object' || !parameters.properties)) return 'A schema is not an object with properties.';
  const answered = messages.filter((message) => message.role === 'tool').map((message) => message.tool_call_id);
  return String(made.map((call) => call.id)) === String(answered) ? undefined : 'Each tool call needs a tool message.';
}

/** A chat-completions server that gives the replies in `script`, in order. It sends no CORS headers. `tls` is `{key, cert}`. */
export async function startModel(tls) {
  const model = { script: [], requests: [] };
  const server = (tls ? https : http).createServer({ ...tls }, async (request, response) => {
    const body = JSON.parse((await text(request)) || '{"messages": []}');
    const seen = { url: request.url, headers: request.headers, body, closed: false };
    response.on('close', () => (seen.closed = true));
    model.requests.push(seen);
    const refusal = fault(body);
    (refusal ? fails(400, refusal) : (model.script.shift() ?? fails(400, 'The script has ended.')))(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(model, {
    endpoint: `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}/v1`,
    /** The names of the tools in a request. */
    offered: (index) => (model.requests.at(index).body.tools ?? []).map((tool) => tool.function.name),
    /** What the latest request says of each call. */
    told: () => model.requests.at(-1).body.messages.filter((message) => message.role === 'tool').map((message) => JSON.parse(message.content)),
    /** Goes on listening, so that no other program gets the port, and answers nobody. */
    die: () => server.on('connection', (socket) => socket.destroy()).closeAllConnections(),
    close: () => server.close().closeAllConnections(),
  });
}
