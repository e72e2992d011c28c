import { createServer } from 'node:http';

const FORMATS = {
  '/v1/messages': {
    answer: (text) => ({ type: 'message', role: 'assistant', content: [{ type: 'text', text }] }),
    error: (message) => ({ type: 'error', error: { type: 'api_error', message } }),
  },
  '/v1/chat/completions': {
    answer: (content) => ({
      object: 'chat.completion',
      choices: [{ index: 0, message: { role: 'assistant', content } }],
    }),
    error: (message) => ({ error: { message, type: 'server_error' } }),
  },
  '/api/chat': {
    answer: (content) => ({ message: { role: 'assistant', content }, done: true }),
    error: (message) => ({ error: message }),
  },
};

class Fault {
  constructor(readonly act) {}
}

export const faults = {
  http: (status, message = 'Something went wrong', headers = {}) =>
    new Fault((response, format) => {
      response.writeHead(status, { 'content-type': 'application/json', ...headers });
      response.end(JSON.stringify(format.error(message)));
    }),
  raw: (body) => new Fault((response) => response.end(body)),
  reset: new Fault((response) => response.destroy()),
  hang: new Fault(() => undefined),
};

/**
 * Stands for a paid API, in all three wire formats. `script(…)` gives the next answers, the last of which repeats:
 * a text, an object to send as JSON, a fault, or a function from the request to one of those.
 */
export async function startLlmServer() {
  let answers = [];
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const format = FORMATS[incoming.url];
    if (!format) return void response.writeHead(404).end('<html><h1>Not Found</h1></html>');
    const raw = Buffer.concat(await incoming.toArray()).toString();
    const body = JSON.parse(raw);
    const request = {
      path: incoming.url,
      headers: incoming.headers,
      at: Date.now(),
      raw,
      body,
      system: body.system ?? body.messages[0].content,
      data: JSON.parse(body.messages.find(({ role }) => role === 'user').content),
    };
    requests.push(request);
    const next = answers.length > 1 ? answers.shift() : answers[0];
    const answer = typeof next === 'function' ? await next(request) : next;
    if (answer instanceof Fault) return answer.act(response, format);
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify(format.answer(typeof answer === 'string' ? answer : JSON.stringify(answer))));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    url,
    requests,
    /** For `CallSettings.llm`. */
    settings: (more = {}) => ({
      provider: 'openai',
      model: 'test',
      baseUrl: url,
      timeoutMs: 20_000,
      maxCalls: 100,
      ...more,
    }),
    env: { FOVEA_LLM_PROVIDER: 'openai', FOVEA_LLM_MODEL: 'test', FOVEA_LLM_BASE_URL: url },
    script(...next) {
      answers = next;
      requests.length = 0;
    },
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
