// What a text only negates or hedges is never shown as a plain fact.

// As in page.css. A drawing has its styles as attributes.
export const STANCE_COLOURS = { negated: "#a3261c", hedged: "#96560a" };

// The server's JSON leaves out the stance of what is asserted.
export function isSetApart(stance) {
  return Object.hasOwn(STANCE_COLOURS, stance);
}
