// Calls to the server. One that is refused throws an Error with the server's message and status.
import { language, say } from "./parts/words.js";

/** A `body` that is a file or other Blob goes as it is, and any other as JSON. */
export async function call(method, path, body) {
  const request = {
    method,
    headers: { "Accept-Language": language() },
    body: body instanceof Blob ? body : JSON.stringify(body),
  };
  const response = await fetch(`/api${path}`, request).catch(() => {
    throw new Error(say("page.offline"));
  });
  const answer = await response
    .json()
    .catch(() => ({ error: `${response.status} ${response.statusText}` }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

/** Whether the same call may work later, since the server was away or could not write. */
export const isPassing = ({ status }) => !status || status >= 500;
export const RETRY_PAUSE = 1500;

export const get = (path) => call("GET", path);
export const post = (path, body = {}) => call("POST", path, body);

export async function upload(path, file, limit) {
  // The server refuses it too, but a browser that is cut off while sending shows no reason.
  if (file.size > limit) throw new Error(say("refusal.too_large", { megabytes: limit / 1e6 }));
  return post(`${path}?name=${encodeURIComponent(file.name)}`, file);
}
