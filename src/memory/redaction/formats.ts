// Secrets that their shape or their place gives away. Every pattern starts with a literal and either succeeds or
// fails within a bounded distance, which keeps a scan linear.
import {
  isPlaceholder,
  looksChosen,
  looksGenerated,
  looksRandom,
  looksScrambled,
  matchesOf,
  type Span,
} from './values.js';

const TOKENS: Record<string, RegExp> = {
  aws: /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?![A-Za-z\d])/,
  alibaba: /LTAI[A-Za-z\d]{16,20}\b/,
  google: /AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}|1\/\/0[\w-]{40,}/,
  azureClientSecret: /[\w~.]{3}\dQ~[\w~.-]{31,34}/,
  digitalOcean: /do[opr]_v1_[a-f\d]{40,}/,
  github: /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{22,}/,
  gitlab: /gl(?:pat|dt|rt|ptt|cbt|oas)-[\w-]{20,}(?:\.\w{2}\.\w{9})?/,
  atlassian: /ATATT3[\w=-]{40,}/,
  slack: /xox[abeoprs]-\d[A-Za-z\d-]{9,}|xapp-\d-[A-Za-z\d-]{10,}/,
  stripe: /[sr]k_(?:live|test)_[A-Za-z\d]{10,}|whsec_[A-Za-z\d+/=]{20,}/,
  llm: /sk-(?:ant|proj|svcacct|admin|or-v1)-[\w-]{16,}|sk-[A-Za-z\d]{20,}|(?:gsk_|xai-|pplx-|r8_)[A-Za-z\d]{32,}/,
  huggingFace: /hf_[A-Za-z\d]{30,}/,
  packages: /npm_[A-Za-z\d]{30,}|pypi-AgE[\w-]{40,}|rubygems_[a-f\d]{48}|dckr_pat_[\w-]{20,}/,
  mail: /SG\.[\w-]{16,32}\.[\w-]{16,}|xkeysib-[a-f\d]{64}-\w{16}|[a-f\d]{32}-us\d{1,2}\b/,
  twilio: /SK[a-f\d]{32}\b/,
  shops: /shp(?:at|ca|pa|ss)_[a-fA-F\d]{32}|sq0(?:atp|csp)-[\w-]{22,}/,
  vaults: /hv[sbr]\.[\w-]{24,}|dp\.(?:pt|st|sa|ct)\.[\w.-]{40,}|ops_eyJ[\w+/=-]{40,}|AGE-SECRET-KEY-1[A-Z\d]{58}/,
  platforms:
    /dapi[a-f\d]{32}|sbp_[a-f\d]{40}|sb_secret_[\w-]{20,}|pscale_(?:tkn|pw)_[\w.-]{32,}|tskey-[a-z]{3,8}-[\w-]{20,}/,
  services: /(?:lin_api_|ntn_|glsa_|glc_|sntry[su]_|figd_|nfp_|PMAK-)[\w+/=-]{32,}/,
  aiServices: /(?:tvly-|nvapi-|pcsk_|lsv2_(?:pt|sk)_)[\w-]{30,}|sk_[a-f\d]{48}/,
  hosting:
    /pul-[a-f\d]{40}|[A-Za-z\d]{14}\.atlasv1\.[\w=-]{60,}|fm2_[\w+/=]{80,}|npg_(?=[a-z]{0,11}[A-Z\d])[A-Za-z\d]{12}\b|NRAK-[A-Z\d]{27}/,
  workplace: /secret_[A-Za-z\d]{43}\b|ATBB[A-Za-z\d]{32}|pat-(?:na|eu)\d-[a-f\d-]{36}/,
  resend: /re_(?=[a-z]{0,7}[A-Z\d])[A-Za-z\d]{8}_[A-Za-z\d]{24}\b/,
  telegram: /\d{8,10}:AA[\w-]{33}/,
};

/** A token may follow an escaped line break or a percent-encoded separator, but not be the tail of a longer word. */
const TOKEN = new RegExp(
  `(?:(?<![A-Za-z\\d])|(?<=\\\\[nrt]|%[\\dA-F]{2}))(?:${Object.values(TOKENS)
    .map(({ source }) => source)
    .join('|')})`,
  'g',
);

interface Context {
  /** Its first group is the secret. */
  pattern: RegExp;
  accepts?(value: string): boolean;
}

const CONTEXTS: Context[] = [
  // The first part is taken whole even when no more follows, so that a long run is never scanned twice.
  {
    pattern: /(eyJ[\w-]{8,}(?:\.[\w-]*){0,4})/dg,
    accepts: (value) => /^[^.]+\.[^.]{8}|^[^.]+\.[^.]*\.[^.]/.test(value),
  },
  // A password may hold a raw `@`, so it runs to the last one before the host.
  {
    pattern: /:\/\/[^\s:/?#"'<>[\]]{0,200}:([^\s/"]{1,300}|[^\s@"]{1,100})@(?=[\w[$<{/-])/dg,
    accepts: (value) => !/^\d{1,5}[/?#,<>]|^\$?\{(?!\w+\}\d)/.test(value),
  },
  { pattern: /:\/\/([\w-]{20,300})(?::|:x-oauth-basic)?@/dg, accepts: looksRandom },
  { pattern: /\b\w{1,64}:([^\s@:]{1,100})@(?:tcp|unix)\(/dg },
  { pattern: /hooks\.slack\.com\/(?:services|workflows|triggers)\/([\w/]{20,})/dg },
  { pattern: /webhook\.office\.com\/webhookb2\/([\w@/-]{40,})/dg },
  { pattern: /\bjdbc:oracle:\w{1,8}:\w{1,64}\/([^\s@]{1,100})@/dg },
  // A line of .pgpass.
  {
    pattern: /:[56]43\d:[\w*-]{1,64}:[\w*-]{1,64}:([^\s:"'`]{4,200})(?![^\s"'`])/dg,
    accepts: (value) => /[a-z]/i.test(value),
  },
  // AWS lists the secret key after its id.
  { pattern: /(?:AKIA|ASIA)[A-Z\d]{16}\W{1,8}?([A-Za-z\d+/]{40})(?![\w+/])/dg },
  // A PEM key in base64 once more, as Kubernetes holds it.
  {
    pattern: /(LS0tLS1CRUdJTi[A-Za-z\d+/]{60,}={0,2})/dg,
    accepts: (value) => /^-+BEGIN [A-Z ]*PRIVATE/.test(decoded(value)),
  },
  { pattern: /\bcookie["']?:[^\n]{0,200}?(?:sess(?:ion)?_?(?:id)?|sid)=([\w%+/.=-]{16,})/dgi, accepts: looksRandom },
  { pattern: /[?&]code=([\w%+/=-]{30,})/dg, accepts: looksGenerated },
  { pattern: /discord(?:app)?\.com\/api\/webhooks\/\d{1,24}\/([\w-]{20,})/dg },
  { pattern: /[?&](?:sig|signature|x-amz-signature|x-goog-signature|key)=([\w%+/=-]{16,})/dgi, accepts: looksRandom },
  {
    pattern:
      /authorization\\?["']?\]?[ \t]{0,4}(?:=>|[:=,])[ \t]{0,4}\\?["'`]?(?:bearer|basic|token|bot|(?:api-?)?key|ssws) {1,4}([\w.~+/=-]{6,})/dgi,
    accepts: (value) => /\d|=$/.test(value) || value.length >= 20 || looksRandom(value),
  },
  {
    pattern: /\bbearer {1,4}([\w.~+/=-]{12,})/dgi,
    accepts: (value) => looksRandom(value) || /^(?:(?=.*\d)\w{16,}|[a-z]{24,})$/.test(value),
  },
  {
    pattern: /\bBasic ([A-Za-z\d+/]{8,}={0,2})/dg,
    accepts: (value) => /^[ -~]+$/.test(decoded(value)) && decoded(value).includes(':'),
  },
  { pattern: /\bcurl\b[^\n]{0,200}? (?:-u ?|--user[ =])["']?[^\s:"']{0,100}:([^\s"']+)/dg },
  {
    pattern: /\b(?:mysql|mysqldump|mysqladmin|mariadb)\b[^\n]{0,200}? -p["']?([^\s"']{3,})/dg,
    accepts: (value) => !/^[\d.]+:[\d:]+$/.test(value),
  },
  {
    pattern:
      /\b(?:sqlcmd|bcp|mongo(?:sh|dump|restore)?|(?:az|oc|cf|podman|registry) login|mosquitto_[ps]ub|ldap[a-z]{3,6}|(?:un)?zip)\b[^\n]{0,200}? -[pPw] ["']?([^\s"']{3,})/dg,
    accepts: looksChosen,
  },
  { pattern: /\bhtpasswd -\w{0,4}b\w{0,4} (?:\S{1,100} ){1,2}["']?([^\s"']{3,})/dg, accepts: looksChosen },
  { pattern: /\becho (?:-n )?["']?([^\s"']{6,200})["']? ?\|[^\n|]{0,100}?(?:sudo -S|--password-stdin|--with-token)/dg },
  { pattern: /\bConvertTo-SecureString (?:-String )?["']([^"'\n]{3,200})["']/dgi },
  {
    pattern:
      /(?:auth ?= ?|(?:Auth|Credentials?|login|authenticate))\(["'][^"'\n]{1,100}["'], ?["']([^"'\n]{3,200})["']/dg,
    accepts: looksChosen,
  },
  { pattern: /\b(?:create|alter) (?:role|user) [^\n;]{1,200}?password '([^'\n]{1,200})'/dgi },
  { pattern: /\b(?:sshpass -p ?|docker login[^\n]{0,200}? -p |redis-cli[^\n]{0,200}? -a )["']?([^\s"']{3,})/dg },
  { pattern: /\bidentified (?:with \w{1,40} )?by '([^'\n]{1,200})'/dgi },
  { pattern: /<(?:password|passphrase|secret|apikey|token)>([^<\s]{4,200})<\//dgi },
  { pattern: /"auth": ?"([A-Za-z\d+/]{12,}={0,2})"/dg },
];

function decoded(base64: string): string {
  return Buffer.from(base64, 'base64').toString('latin1');
}

export function findKnownFormats(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: token, index } of matchesOf(TOKEN, text)) {
    spans.push({ start: index, end: index + token.length });
  }
  for (const { pattern, accepts } of CONTEXTS) {
    for (const { 1: found = '', indices } of matchesOf(pattern, text)) {
      const value = found.slice(0, 2000);
      if ((isPlaceholder(value.slice(0, 300)) || accepts?.(value) === false) && !looksScrambled(value)) continue;
      const [start = 0, end = 0] = indices?.[1] ?? [];
      // A full stop after a token ends the sentence.
      spans.push({ start, end: found.endsWith('.') && /^\s?$/.test(text.charAt(end)) ? end - 1 : end });
    }
  }
  return spans;
}
