// A model on loopback that speaks just enough of the Anthropic Messages and OpenAI Responses APIs for a text reply.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';

function anthropic(text) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  return [
    {
      type: 'message_start',
      message: {
        id: `msg_${crypto.randomUUID()}`,
        type: 'message',
        role: 'assistant',
        model: 'scripted',
        content: [],
        usage,
      },
    },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function openai(text) {
  const item = {
    type: 'message',
    id: `msg_${crypto.randomUUID()}`,
    role: 'assistant',
    content: [{ type: 'output_text', text }],
  };
  return [
    { type: 'response.created', response: { id: 'resp' } },
    { type: 'response.output_item.done', output_index: 0, item },
    {
      type: 'response.completed',
      response: { id: 'resp', usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } },
    },
  ];
}

/** `script` maps prompts to replies. A request gets the reply to whichever prompt comes last in it. */
export async function scriptedModel(script, { thinkMs = 0 } = {}) {
  const respond = async (request, response) => {
    const body = await readText(request);
    const events = { messages: anthropic, responses: openai }[request.url.split('?')[0].split('/').at(-1)];
    if (request.method !== 'POST' || !events) {
      return response.writeHead(404).end('{}');
    }
    const place = (prompt) => body.lastIndexOf(JSON.stringify(prompt).slice(1, -1));
    const prompt = Object.keys(script).reduce((best, each) => (place(each) > place(best) ? each : best));
    const stream = events(script[prompt]).map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    return setTimeout(
      () => response.writeHead(200, { 'Content-Type': 'text/event-stream' }).end(stream.join('')),
      thinkMs,
    );
  };
  const server = createServer((request, response) => void respond(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}
