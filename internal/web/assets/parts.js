// Merges what the server has rendered into the page.
import {byId} from "./dom.js";

const readersAttributes = ["value", "checked", "selected", "open"];

/**
 * Brings an element up to date, and leaves what the reader has typed, chosen or opened.
 * @param {Element} element
 * @param {string} html
 * @param {"outerHTML" | "innerHTML"} morphStyle
 */
export function morph(element, html, morphStyle) {
  Idiomorph.morph(element, html, {morphStyle, callbacks: {
    beforeAttributeUpdated: (name, node) => !readersAttributes.includes(name) || !!node.closest("datalist"),
  }});
}

/**
 * Replaces the element that has the same id, and returns that id.
 * @param {string} html
 */
export function showPart(html) {
  const id = /^<\w+ id="(\w+)"/.exec(html)?.[1] ?? "";
  morph(byId(id), html, "outerHTML");
  return id;
}

/** @param {string} text for a screen reader */
export function announce(text) {
  if (byId("spoken").textContent !== text) byId("spoken").textContent = text;
}
