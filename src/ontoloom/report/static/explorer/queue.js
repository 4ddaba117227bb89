// What is still to be reviewed, fetched a batch at a time.
import { decisionEvents } from "./decisions.js";

const BATCH = 20;
const MAX_BATCH = 500;

export function makeQueue(fetchItems, keyOfItem) {
  let waiting = [];
  const skipped = new Set();
  const settled = new Map();
  const drop = (item) => (waiting = waiting.filter((own) => keyOfItem(own) !== keyOfItem(item)));

  // What was undone comes straight back: a sample stays fair only if it is judged again.
  decisionEvents.addEventListener("undone", ({ detail: { number } }) => {
    const item = settled.get(number);
    if (!settled.delete(number)) return;
    drop(item);
    waiting.unshift(item);
  });

  return {
    // Undefined if nothing is left.
    async first() {
      if (!waiting.length) {
        const { items } = await fetchItems(Math.min(BATCH + skipped.size, MAX_BATCH));
        waiting = items.filter((item) => !skipped.has(keyOfItem(item)));
      }
      return waiting[0];
    },
    settle(item, { number }) {
      drop(item);
      settled.set(number, item);
    },
    skip(item) {
      drop(item);
      skipped.add(keyOfItem(item));
    },
    skipped: () => skipped.size,
    unskip: () => skipped.clear(),
    forget() {
      waiting = [];
    },
  };
}
