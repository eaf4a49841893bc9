// All that the user has chosen, and how it is kept over a reload and in a link.

const KEY = "symbn";

/** What belongs to one model. Lists of rows stand in for maps, since any text can be a name. */
export const fresh = () => ({
  question: "",
  evidence: [], // [variable, state, "see" or "do"]
  watched: "",
  values: [], // [symbol, number as typed]
  roles: [], // [variable, "x", "y" or "given"]
  steps: 3,
  kind: "answer",
  task: "",
  goal: "",
  given: "",
  positive: false,
  written: [], // [field, what the student has typed there]
});

const WIDTHS = { evidence: 3, values: 2, roles: 2, written: 2 };
const blank = () => ({ name: "model.bn", text: "", tab: "model", ...fresh() });

export const state = blank();

function fits(key, value) {
  if (key === "steps") return Number.isInteger(value) && value >= 0;
  if (!(key in WIDTHS)) return typeof value === typeof state[key];
  const isRow = row => Array.isArray(row) && row.length === WIDTHS[key];
  return Array.isArray(value) && value.every(r => isRow(r) && r.every(c => typeof c === "string"));
}

/** Takes what fits of a state that was kept or sent. */
export function adopt(found) {
  for (const [key, usual] of Object.entries(blank())) {
    state[key] = fits(key, found[key]) ? found[key] : usual;
  }
}

export const rowOf = (key, name) => state[key].find(row => row[0] === name);

/** Replaces the row of this name, or with no `rest` removes it. */
export function setRow(key, name, ...rest) {
  state[key] = state[key].filter(row => row[0] !== name);
  if (rest.length) state[key].push([name, ...rest]);
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** `storage` is "sessionStorage", for this tab, or "localStorage". A browser may refuse either. */
export function recall(storage) {
  try {
    return JSON.parse(window[storage].getItem(KEY));
  } catch {
    return null;
  }
}

export function keep(storage, more) {
  try {
    window[storage].setItem(KEY, JSON.stringify({ ...state, ...more }));
    return true;
  } catch {
    return false;
  }
}

export function link() {
  const usual = blank();
  const fields = Object.entries(state)
    .map(([key, value]) => [key, value, JSON.stringify(value)])
    .filter(([key, , json]) => key !== "written" && json !== JSON.stringify(usual[key]))
    .map(([key, value, json]) => [key, typeof value === "string" ? value : json]);
  return `${location.origin}/#${new URLSearchParams(fields)}`;
}

/** The state in the page's address, if it has one. */
export function linked() {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (!fields.has("text")) return null;
  const read = ([key, text]) => [key, typeof state[key] === "string" ? text : parsed(text)];
  return Object.fromEntries([...fields].map(read));
}
