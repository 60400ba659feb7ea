// Sends requests to the table, and shows what came of them.
import {byId, fetchWithin, sleep} from "./dom.js";
import {followStory, isStoryShown} from "./story.js";

/**
 * @typedef {object} Reply as replies.go has it
 * @property {string} [error]
 * @property {boolean} [told]
 * @property {string[]} [report]
 * @property {string} [html]
 * @property {{id: number, name: string}} [made]
 * @property {string[]} [faults]
 * @property {string[]} [asks]
 */

const mostTries = 4;

let troubleTimer = 0;

/** Shows a text above the box for typing, for a while. With none, it hides the last. */
export function showTrouble(text = "") {
  clearTimeout(troubleTimer);
  byId("trouble").hidden = !text;
  byId("trouble").textContent = text;
  troubleTimer = setTimeout(() => byId("trouble").hidden = true, 8000);
}

/**
 * Makes a request of the table. Whatever is posted has a number of its own, by
 * which the server knows it again, so it is safe to send until it gets through.
 * @param {string | URLSearchParams} query
 * @param {FormData | URLSearchParams} [body]
 * @returns {Promise<Reply>}
 */
export async function ask(query, body) {
  body?.set("once", crypto.getRandomValues(new Uint32Array(3)).join("-"));
  for (let tries = 1; ; tries++) {
    const answer = await fetchWithin(15000, `${location.pathname}?${query}`, {
      method: body ? "POST" : "GET", body, headers: {Accept: "application/json"},
    }).catch(error => String(error.name));
    if (typeof answer !== "string" && answer.type === "application/json") {
      if (body) dispatchEvent(new Event("acted"));
      return JSON.parse(answer.text);
    }
    const isFinal = typeof answer !== "string" && answer.status >= 400 && answer.status < 500;
    if (isFinal || tries === mostTries) {
      return {error: causeOf(answer) + (body && !isFinal ? " Once the page is live again, look whether that went through." : "")};
    }
    await sleep(500 * tries);
  }
}

/** @param {string | {status: number}} failure an error's name, or an answer that is not rollbot's */
function causeOf(failure) {
  if (!navigator.onLine) return "This device is offline.";
  if (failure === "AbortError") return "The table took too long to answer.";
  if (typeof failure === "string") return "The table cannot be reached.";
  if (failure.status === 413) return "A proxy in front of the table refused that as too big.";
  return `A proxy answered in the table's place, with the status ${failure.status}.`;
}

/** @type {WeakSet<Element>} */
const busy = new WeakSet();

/**
 * Runs work unless a part of the page is still waiting for its last request.
 * @template T
 * @param {Element} part
 * @param {() => Promise<T>} work
 */
export async function whileBusy(part, work) {
  if (busy.has(part)) return undefined;
  busy.add(part);
  part.setAttribute("aria-busy", "true");
  try {
    return await work();
  } finally {
    busy.delete(part);
    part.removeAttribute("aria-busy");
  }
}

/**
 * Sends a line, and reports whether it was taken.
 * @param {Record<string, string>} line its text, and how it was given
 * @param {Element | null} [place] for a refusal
 */
export async function say(line, place) {
  showTrouble();
  followStory();
  const reply = await ask("say", new URLSearchParams(line));
  if (place) showOutcome(place, {error: reply.error});
  else if (reply.error && !(reply.told && isStoryShown())) showTrouble(reply.error);
  return !reply.error;
}

/**
 * Shows the reply to a form.
 * @param {Element} place
 * @param {Reply} reply
 */
export function showOutcome(place, reply) {
  /** @type {(lines: string[], className: string) => Element[]} */
  const paragraphs = (lines, className) => lines.map(textContent => Object.assign(document.createElement("p"), {textContent, className}));
  const faults = reply.error ? [reply.error, ...reply.faults ?? []] : [];
  place.replaceChildren(...paragraphs(faults, "refusal"), ...paragraphs(reply.report ?? [], ""));
  place.scrollIntoView({block: "nearest"});
}
