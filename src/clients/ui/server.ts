import { readFileSync } from 'node:fs';
import { Hono } from 'hono';
import { systemCodeOf } from '../../common/errors.js';
import { packagePath } from '../../common/package.js';
import { Client } from '../connection/client.js';
import { checkAddress, failure, isLoopback, newToken, readBody, requireToken } from '../http/guard.js';
import { listen } from '../http/listen.js';
import { DASHBOARD_TOOLS } from './tools.js';

const HOST = '127.0.0.1';
const USUAL_PORT = 7338;

const ASSETS = [
  ['/', 'index.html', 'text/html; charset=utf-8'],
  ['/app.js', 'app.js', 'text/javascript; charset=utf-8'],
  ['/app.css', 'app.css', 'text/css; charset=utf-8'],
  ['/icon.svg', 'icon.svg', 'image/svg+xml'],
] as const;

const HEADERS = {
  // With Trusted Types required and none allowed, the browser refuses to turn any string into markup.
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; " +
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'cache-control': 'no-store',
};

/** Serves one project's dashboard and returns its address. The token is in the fragment, which no request carries. */
export async function serveDashboard(root: string, port: number | undefined): Promise<string> {
  const token = newToken();
  const app = createApp(root, token);
  const origin = await listen(app, HOST, port ?? USUAL_PORT).catch((error) => {
    if (port !== undefined || systemCodeOf(error) !== 'conflict') throw error;
    return listen(app, HOST, 0);
  });
  return `${origin}/#token=${token}`;
}

function createApp(root: string, token: string): Hono {
  const client = new Client();
  const app = new Hono();
  app.use(async (context, next) => {
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
    await next();
  });
  const advice = 'Open the address that "fovea ui" printed.';
  app.use(checkAddress(isLoopback, advice));
  // These hold nothing of the user's. A cookie could guard them, but would be sent to every other local port too.
  for (const [path, file, type] of ASSETS) {
    const content = readFileSync(packagePath(`dist/clients/ui/browser/${file}`), 'utf8');
    app.get(path, (context) => context.body(content, 200, { 'content-type': type }));
  }
  app.use(requireToken(token, advice));
  app.post('/api/:tool', async (context) => {
    const tool = context.req.param('tool');
    if (!DASHBOARD_TOOLS.includes(tool)) return context.notFound();
    const body = await readBody(context);
    if (typeof body !== 'string') return body;
    const args: unknown = await new Response(body).json().catch(() => undefined);
    if (args === undefined) return failure(context, 400, 'invalid_argument', 'The body must be a JSON object.');
    const { text } = await client.call(
      { tool, args, root, format: 'json', audience: 'person', allowInternal: true, actor: 'dashboard' },
      { signal: context.req.raw.signal },
    );
    return context.body(text, 200, { 'content-type': 'application/json' });
  });
  app.notFound((context) => failure(context, 404, 'not_found', 'The dashboard has no such route.'));
  return app;
}
