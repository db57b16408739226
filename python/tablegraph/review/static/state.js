// What the page shows. Each view watches its part, and a table is never changed in place, only replaced.

export const state = {
  source: null, // where tables and pictures come from: the server, or the report's own data
  inputs: [], // each { name, status, tableCount, unsure, note }, and `opened` once it is
  input: null,
  tables: [], // of that input
  tableIndex: -1, // -1 on a page with no table
  table: null, // always tables[tableIndex]
  page: 1,
  selection: null, // { anchor, focus }, each a slot { row, col }
  pointed: null, // the cell under the pointer
  isBusy: false,
};

const watchers = [];

/** Calls `view` after each update that changes one of `keys`. */
export function watch(keys, view) {
  watchers.push({ keys, view });
}

export function update(changes) {
  const before = { ...state };
  Object.assign(state, changes);
  state.table = state.tables[state.tableIndex] ?? null;
  if (state.table !== before.table) state.pointed = null;
  const changed = Object.keys(state).filter((key) => state[key] !== before[key]);
  for (const { keys, view } of watchers) {
    if (keys.some((key) => changed.includes(key))) view(before);
  }
}
