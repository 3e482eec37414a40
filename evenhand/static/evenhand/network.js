// Requests that give up in time, and tell a failed network from a fault in the script.

const PATIENCE = 15_000;

export class Unreachable extends Error {}

// Signing in again replaces the token, so the cookie is newer than the page.
export const csrfToken = () => cookie("csrftoken") ?? "";
export const cookie = (name) => document.cookie.match(`(?:^|; )${name}=(\\w+)`)?.[1];

// Resolves to the response, with its body as `content` and, where that is JSON, as `data`.
export async function request(url, options = {}, patience = PATIENCE) {
  const stop = new AbortController(), timer = setTimeout(() => stop.abort(), patience);
  const answer = fetch(url, { ...options, signal: stop.signal }).then(async (response) => {
    if (response.status >= 500) throw new Unreachable();
    const content = await response.text(), isJson = response.headers.get("Content-Type")?.includes("json");
    return Object.assign(response, { content, data: isJson ? JSON.parse(content) : null });
  });
  return answer.catch(() => Promise.reject(new Unreachable())).finally(() => clearTimeout(timer));
}

export const parse = (response) => new DOMParser().parseFromString(response.content, "text/html");
