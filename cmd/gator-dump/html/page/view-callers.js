// One function's callers and callees, by total, whichever threads they are in.

/**
 * Under recursion the callers are those of the outermost call and the callees those of the innermost.
 * So the callers add up to the total, and so do the callees with the function's self.
 * @param {Profile} profile
 * @param {number} id
 */
function treesAround(profile, id) {
  const { functions } = profile.capture.description;
  return [
    new CallTree({ key: 'callers', profile, functions, start: path => path.functions.lastIndexOf(id), direction: 1 }),
    new CallTree({ key: 'callees', profile, functions, start: path => path.functions.indexOf(id), direction: -1 }),
  ];
}

/**
 * @param {State} state
 * @returns {View}
 */
function callersView(state) {
  const chooser = new FunctionChooser(state, 'callers', ['code', 'Show its code']);
  const tables = ['Called from', 'Calls'].map(heading => new TreeTable(state, { heading, tab: 'callers', openDepth: 1 }));
  const panes = box('panes stacked', ...tables.map(table => table.element));
  const absence = box('empty');
  /** @type {?{profile: Profile, id: number, trees: CallTree[]}} */
  let shown = null;
  tables[0].element.classList.add('callers');
  tables[1].element.classList.add('callees');

  function update() {
    const { profile } = state;
    chooser.update('total');
    const { id } = chooser;
    panes.hidden = id < 0;
    absence.hidden = id >= 0;
    absence.textContent = chooser.absence;
    if (shown?.profile !== profile || shown.id !== id) shown = { profile, id, trees: treesAround(profile, id) };
    shown.trees.forEach((tree, i) => tables[i].update(tree));
  }

  return { elements: [...chooser.elements, absence, panes], update };
}
