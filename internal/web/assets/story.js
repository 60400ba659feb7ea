// The story follows its end, unless the reader has scrolled back.
import {byId} from "./dom.js";
import {morph} from "./parts.js";

const mostPassages = 400;
const story = byId("story"), passages = byId("passages");
let atEnd = true;

export function isStoryShown() {
  return story.clientHeight > 0;
}

export function followStory() {
  atEnd = true;
}

export function keepAtEnd() {
  if (atEnd) story.scrollTop = story.scrollHeight;
}

/** @param {string} html */
export function showStory(html) {
  morph(passages, html, "innerHTML");
  keepAtEnd();
}

/** @param {string} html */
export function appendLines(html) {
  const lines = Object.assign(document.createElement("template"), {innerHTML: html}).content.children;
  // A connection that broke in the middle of an update sends that again.
  passages.append(...[...lines].filter(line => !document.getElementById(line.id)));
  while (atEnd && passages.children.length > mostPassages) passages.firstElementChild?.remove();
  keepAtEnd();
}

story.addEventListener("scroll", () => {
  if (isStoryShown()) atEnd = story.scrollHeight - story.scrollTop - story.clientHeight < 30;
});
new ResizeObserver(keepAtEnd).observe(story);
