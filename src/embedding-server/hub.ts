import { messageOf } from '../common/errors.js';
import { fetchThrough, proxiesIn } from '../common/proxy.js';

export interface HubFile {
  path: string;
  size: number;
  /** SHA-256 for a large file; git's blob hash, a SHA-1, for the others. */
  hash: string;
}

/** The hub could not be reached, or did not give what was asked. The message is a clause naming the cause and the fix. */
export class HubError extends Error {}

const OFFLINE_FIX =
  'Check the network, HTTPS_PROXY or HF_ENDPOINT; on an offline machine, set FOVEA_EMBEDDING_MODEL to a folder that holds the model';

/** One Hugging Face repository, at its main branch. */
export class HubRepository {
  private readonly endpoint = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');

  constructor(
    private readonly name: string,
    private readonly stallMs: number,
  ) {}

  async list(): Promise<HubFile[]> {
    const { listFiles } = await import('#hub');
    const files: HubFile[] = [];
    try {
      const entries = listFiles({
        repo: { type: 'model', name: this.name },
        hubUrl: this.endpoint,
        recursive: true,
        fetch: (url) => this.get(String(url), AbortSignal.timeout(this.stallMs)),
      });
      for await (const { type, path, size, oid, lfs } of entries) {
        if (type === 'file') files.push({ path, size: lfs?.size ?? size, hash: lfs?.oid ?? oid ?? '' });
      }
    } catch (error) {
      throw this.explain(error);
    }
    return files;
  }

  async *read(path: string): AsyncGenerator<Uint8Array> {
    const stalled = new AbortController();
    const timer = setTimeout(() => stalled.abort(new DOMException('stalled', 'TimeoutError')), this.stallMs);
    try {
      const response = await this.get(`${this.endpoint}/${this.name}/resolve/main/${path}`, stalled.signal);
      for await (const chunk of response.body ?? []) {
        timer.refresh();
        yield chunk;
      }
    } catch (error) {
      throw this.explain(error);
    } finally {
      clearTimeout(timer);
    }
  }

  private async get(url: string, signal: AbortSignal): Promise<Response> {
    const token = process.env.HF_TOKEN?.trim();
    // fetch drops this header when it follows a redirect to another host, such as the hub's CDN.
    const response = await fetchThrough(proxiesIn(process.env), url, {
      signal,
      headers: token ? { authorization: `Bearer ${token}` } : {},
    });
    if (response.ok) return response;
    await response.body?.cancel();
    // The hub answers 401 for a repository that does not exist, so as not to reveal private ones.
    const fix = [401, 403, 404].includes(response.status)
      ? 'Check the name in FOVEA_EMBEDDING_MODEL, and set HF_TOKEN if the model is private or gated'
      : 'The hub may be busy or down';
    throw new HubError(`${this.host} answered ${response.status}. ${fix}`);
  }

  /** Without any password that the endpoint holds. */
  private get host(): string {
    return this.endpoint.replace(/\/\/.*@/, '//');
  }

  private explain(error: unknown): HubError {
    if (error instanceof HubError) return error;
    const { name, cause } = error as Error;
    const reason =
      name === 'TimeoutError'
        ? `nothing arrived for ${this.stallMs / 1000} s`
        : messageOf(cause ?? error).replaceAll(this.endpoint, this.host);
    return new HubError(`the connection to ${this.host} failed (${reason}). ${OFFLINE_FIX}`);
  }
}
