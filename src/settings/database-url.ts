/** The URL with PGPASSWORD as its password, if it has none. The daemon does not see its clients' variables. */
export function withShellPassword(url: string, env: NodeJS.ProcessEnv = process.env): string {
  const hasPassword = /^[^/]*\/\/[^/:]*:[^/]+@|[?&]password=/.test(url);
  if (hasPassword || !env.PGPASSWORD) return url;
  return `${url}${url.includes('?') ? '&' : '?'}password=${encodeURIComponent(env.PGPASSWORD)}`;
}
