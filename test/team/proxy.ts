import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** Stands between a client and a test's own database, on loopback, to make the network fail. */
export class FaultyProxy {
  /** `silent` swallows everything, `down` hangs up. */
  state = 'up';
  /** Called once when a commit has been passed on. Its reply is never delivered. */
  onCommit = undefined;
  sockets = new Set();

  static async to(url) {
    const proxy = new FaultyProxy();
    const { hostname, port } = new URL(url);
    proxy.server = createServer({ noDelay: true }, (client) =>
      proxy.relay(client, connect({ host: hostname, port, noDelay: true })),
    );
    await once(proxy.server.listen(0, '127.0.0.1'), 'listening');
    proxy.url = Object.assign(new URL(url), { hostname: '127.0.0.1', port: proxy.server.address().port }).href;
    return proxy;
  }

  relay(client, server) {
    let afterReply;
    const hangUp = () => [client, server].map((socket) => socket.destroy());
    for (const socket of [client, server]) this.sockets.add(socket.on('error', hangUp).on('close', hangUp));
    client.on('data', (bytes) => {
      if (this.state === 'down') hangUp();
      if (this.state !== 'up') return;
      if (bytes.includes('commit\0')) [afterReply, this.onCommit] = [this.onCommit, undefined];
      server.write(bytes);
    });
    server.on('data', (bytes) => {
      if (!afterReply) return this.state === 'up' && client.write(bytes);
      afterReply();
      return hangUp();
    });
  }

  close() {
    for (const socket of this.sockets) socket.destroy();
    this.server.close();
  }
}
