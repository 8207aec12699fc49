// The REST API, as the signed-in user.

const KEY = 'session-key';

export class Problem extends Error {
  constructor({ detail, field, status }) {
    super(detail);
    this.field = field;
    this.status = status;
  }
}

export const UNREACHABLE = 'the head does not answer';

export function keepKey(key) {
  localStorage.setItem(KEY, key);
}

export async function send(method, url, body, headers = {}) {
  const response = await fetch(url, {
    method,
    headers: { 'Content-Type': 'application/json', 'Ducc-Session-Key': localStorage.getItem(KEY) ?? 'none', ...headers },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Problem({ detail: UNREACHABLE });
  });
  const text = await response.text();
  if (!response.ok) throw problemOf(response.status, response.headers.get('Content-Type'), text);
  return text ? JSON.parse(text) : {};
}

// A proxy in front of the head answers with errors of its own.
export function problemOf(status, type, text) {
  return new Problem(type?.includes('problem+json') ? JSON.parse(text) : { detail: UNREACHABLE, status });
}
