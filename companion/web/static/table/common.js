// Players' text only ever goes into the page as text nodes.

export const $ = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

let toastTimer;
export function toast(text, seconds = 5) {
  clearTimeout(toastTimer);
  $("toast").textContent = text;
  $("toast").hidden = !text;
  if (seconds) toastTimer = setTimeout(() => ($("toast").hidden = true), seconds * 1000);
}

// A GET, or with a body (JSON or a file) a POST. A refusal is shown, and thrown.
export async function api(path, body) {
  const [kind, sent] = body instanceof Blob ? ["octet-stream", body] : ["json", JSON.stringify(body)];
  const post = { method: "POST", headers: { "Content-Type": `application/${kind}` }, body: sent };
  const response = await fetch(`api/${path}`, body ? post : {}).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok) return answer;
  if (response?.status === 401 && path !== "login") dispatchEvent(new Event("locked"));
  const cause = answer?.detail ?? `the ${document.body.dataset.server ?? "table"} does not answer`;
  toast(cause[0].toUpperCase() + cause.slice(1));
  throw new Refusal(cause);
}

class Refusal extends Error {}
addEventListener("unhandledrejection", (event) => event.reason instanceof Refusal && event.preventDefault());

export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action(form.elements);
  });
}

const MARKS = { illegal: "illegal", unverified: "unverified", unseen: "unseen", inferred: "inferred" };

export function moveParts(move, names) {
  const mark = move.flagged ? "flagged" : MARKS[move.standing];
  return [
    element("span", "who", names[move.player]),
    element("span", "roll", move.dice?.join("-")),
    element("span", "play", move.text),
    mark && element("span", `mark ${mark}`, mark),
  ];
}
