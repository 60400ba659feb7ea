// Reads the page's JSON export a piece at a time, since it can be very long.

/**
 * @typedef {{sides: number, face: number, source: string, seed?: number, n?: number}} Draw
 * @typedef {{kind: string, amount?: number, new?: string}} EntryEvent
 * @typedef {{n: number, draws?: Draw[], events?: EntryEvent[]}} Entry
 * @typedef {{number: number, sha256?: string, seed?: string, from: number, to: number}} SeedUse
 * @typedef {{first: number, last: number, entries: Entry[], seeds: SeedUse[], dice_checksum: string}} Export
 */

/** Lets the browser draw and take input. A timer would crawl in a hidden tab. */
export function yieldToBrowser() {
  return new Promise(resolve => {
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
}

/** @param {ReadableStream<Uint8Array>} body */
async function* linesOf(body) {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = decoder.decode(chunk.value, {stream: true}).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines;
    await yieldToBrowser();
  }
  yield unfinished;
}

/**
 * Keeps only what the audit reads.
 * @param {Entry} entry
 * @returns {Entry}
 */
function trimEntry({n, draws, events}) {
  return {n, draws, events: events?.map(event => ({kind: event.kind, amount: event.amount, new: event.new}))};
}

/**
 * Relies on json.go giving each element of a list a line of its own.
 * @returns {Promise<Export>}
 */
export async function fetchExport() {
  const response = await fetch("?format=json");
  if (response.status === 404) throw new Error("this link no longer works, so ask the bot for a new one");
  if (!response.ok || !response.body) throw new Error(`the server answered with status ${response.status}`);

  const entries = [];
  let list = "";
  let rest = "";
  for await (const line of linesOf(response.body)) {
    if (!line.startsWith("{")) list = line;
    if (list === '"entries":[' && line !== list) entries.push(trimEntry(JSON.parse(line.replace(/,$/, ""))));
    else if (list !== '"talk":[' || line === list) rest += line;
  }
  const head = JSON.parse(rest);
  if (head.format !== "rollbot-export" || head.version !== 1) throw new Error("this page does not know their format, so reload it");
  return {...head, entries};
}
