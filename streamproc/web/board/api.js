export const missionPath = (mission, ...rest) =>
  ["api/missions", ...[mission, ...rest].map(encodeURIComponent)].join("/");

export async function request(path, body, headers = {}) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(path, body === undefined ? {} : { method: "POST", body: sent, headers });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) {
    throw Object.assign(new Error(answer.error ?? response.statusText), { status: response.status });
  }
  return answer;
}

export const newId = () => `board-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
