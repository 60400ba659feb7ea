// Sends requests to the table, and shows what came of them.
import {byId, sleep} from "./dom.js";
import {followStory, isStoryShown} from "./story.js";

/**
 * @typedef {object} Reply as replies.go has it
 * @property {string} [error]
 * @property {boolean} [told]
 * @property {string[]} [report]
 * @property {string} [html]
 * @property {string[]} [faults]
 * @property {string[]} [asks]
 */

const mostTries = 4;
const noAnswer = "The table does not answer. Once the page is live again, look whether that went through.";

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
    try {
      const answer = await fetch(`${location.pathname}?${query}`, {
        method: body ? "POST" : "GET", body, headers: {Accept: "application/json"}, signal: AbortSignal.timeout(15000),
      });
      return await answer.json();
    } catch {
      if (tries === mostTries) return {error: noAnswer};
      await sleep(500 * tries);
    }
  }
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
  part.ariaBusy = "true";
  try {
    return await work();
  } finally {
    busy.delete(part);
    part.ariaBusy = null;
  }
}

/**
 * Sends a line, and reports whether it was taken.
 * @param {string} text
 * @param {string} question the key of the one that it answers
 */
export async function say(text, question = "") {
  showTrouble();
  followStory();
  const reply = await ask("say", new URLSearchParams({text, question}));
  if (reply.error && !(reply.told && isStoryShown())) showTrouble(reply.error);
  return !reply.error;
}

/**
 * Shows the reply to a form.
 * @param {Element} place
 * @param {Reply} reply
 */
export function showOutcome(place, reply) {
  const lines = reply.error ? [reply.error, ...reply.faults ?? []] : reply.report ?? ["It would change nothing."];
  const className = reply.error ? "refusal" : "";
  const paragraphs = lines.map(textContent => Object.assign(document.createElement("p"), {textContent, className}));
  place.replaceChildren(...paragraphs);
  place.scrollIntoView({block: "nearest"});
}
