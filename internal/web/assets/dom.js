// Finds elements, with their types.

/**
 * Returns an element that the page always has.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 */
export function need(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** @param {string} id of an element that the page always has */
export function byId(id) {
  return need("#" + id, HTMLElement);
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement | null}
 */
export function find(selector, within = document) {
  return within.querySelector(selector);
}

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 * @returns {T[]}
 */
export function findAll(selector, type, within = document) {
  return [...within.querySelectorAll(selector)].flatMap(found => found instanceof type ? [found] : []);
}

/**
 * @param {EventTarget | null} target
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function closest(target, selector) {
  return target instanceof Element ? target.closest(selector) : null;
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise(resolve => setTimeout(resolve, milliseconds));
}

/**
 * Fetches a whole answer, and throws an AbortError if that takes too long.
 * @param {number} milliseconds
 * @param {string} address
 * @param {RequestInit} options
 */
export async function fetchWithin(milliseconds, address, options = {}) {
  const limit = new AbortController(), timer = setTimeout(() => limit.abort(), milliseconds);
  try {
    const answer = await fetch(address, {...options, signal: limit.signal});
    return {status: answer.status, type: answer.headers.get("Content-Type"), text: await answer.text()};
  } finally {
    clearTimeout(timer);
  }
}
