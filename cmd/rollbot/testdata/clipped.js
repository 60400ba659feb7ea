// Returns each text of the page that a reader cannot get to see: it is cut off, or something lies over it.
(() => {
  const faults = [], scrolled = new Map();
  const fault = (what, text) => faults.push(`${what}: ${text.trim().slice(0, 50)}`);
  const inside = (low, high, from, to) => low >= from - 2 && high <= to + 2;
  const ancestors = e => e ? [e, ...ancestors(e.parentElement)] : [];
  const scrolls = e => /auto|scroll/.test(getComputedStyle(e).overflowY) && e.scrollHeight > e.clientHeight + 2;
  const parts = [...document.querySelectorAll("body *")].filter(e => e.checkVisibility() && scrolls(e) && !e.matches("textarea"));
  for (const part of parts) {
    scrolled.set(part, part.scrollTop);
    const below = part.scrollHeight - part.scrollTop - part.clientHeight;
    if (part.clientHeight < 48) fault("too low to read", part.id);
    if (part.matches("#move, #fight") && below > 8 && !part.matches(".more")) fault("scrolls with no sign", part.id);
  }

  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode, holder = text.parentElement, range = document.createRange();
    const shown = ancestors(holder).find(e => getComputedStyle(e).display !== "contents");
    if (!text.data.trim() || !shown.checkVisibility() || holder.closest(".unseen, select, textarea, svg")) continue;
    if (holder.closest("details:not([open])") && !holder.closest("summary")) continue;
    range.selectNodeContents(text);
    for (const at of new Set([0, range.getClientRects().length - 1])) {
      const line = () => range.getClientRects()[at];
      if (!line()?.width) continue;
      const middle = box => (box.top + box.bottom) / 2;
      for (const part of ancestors(holder).filter(e => parts.includes(e))) {
        part.scrollTop += middle(line()) - middle(part.getBoundingClientRect());
      }
      if (getComputedStyle(document.body).overflowY !== "hidden") scrollBy(0, middle(line()) - innerHeight / 2);
      const box = line(), slack = box.height / 5; // A font's box is higher than its letters.
      const frames = ancestors(holder).filter(e => getComputedStyle(e).overflow !== "visible").map(e => e.getBoundingClientRect());
      const fits = frame => inside(box.left, box.right, frame.left, frame.right) && inside(box.top + slack, box.bottom - slack, frame.top, frame.bottom);
      const card = holder.closest(".card, button")?.getBoundingClientRect();
      if (![...frames, new DOMRect(0, 0, innerWidth, innerHeight), card ?? box].every(fits)) {
        fault("cut off", text.data);
        continue;
      }
      const above = [box.left + 2, box.right - 2].map(x => document.elementFromPoint(x, middle(box)));
      if (box.width > 6 && above.some(e => !holder.contains(e) && !e?.contains(holder))) fault("covered", text.data);
    }
  }
  for (const [part, top] of scrolled) part.scrollTop = top;
  scrollTo(0, 0);
  return [...new Set(faults)];
})()
