// Finds the nodes of a call tree that match the search, and steps through them.

/** A search for one letter may match most of a huge tree. */
const MATCHES_MAX = 200;

class TreeSearch {
  /**
   * @param {State} state
   * @param {string} placeholder
   */
  constructor(state, placeholder) {
    this.state = state;
    /** @type {boolean[]} by function */
    this.matching = [];
    /** By path: the greatest depth at which it matches, or -1. */
    this.deepest = new Int32Array();
    /** @type {CallNode[]} in the order of the tree's rows */
    this.matches = [];
    /** @type {?CallTree} */
    this.tree = null;
    /** What the paths that have a match weigh. */
    this.weight = 0;

    const input = searchBox(state, placeholder, { path: '' });
    input.addEventListener('keydown', event => takeKey(event, { Enter: () => this.step(event.shiftKey ? -1 : 1) }));
    this.place = faint('');
    this.steps = box('steps',
      button('↑', () => this.step(-1), { ariaLabel: 'Previous match', title: 'Previous match (Shift-Enter)' }),
      button('↓', () => this.step(1), { ariaLabel: 'Next match', title: 'Next match (Enter)' }), this.place);
    this.elements = [input, this.steps];
  }

  get isActive() {
    return this.state.chosen.search.trim() !== '';
  }

  /** The node that is marked, which need not match. */
  get current() {
    const { path } = this.state.chosen;
    return (path ? this.tree?.find(path) : this.matches[0]) ?? null;
  }

  /** @param {number} step */
  step(step) {
    const { matches, current } = this;
    const place = current ? matches.indexOf(current) : -1;
    const next = matches.at(place < 0 ? Math.min(step, 0) : (place + step) % matches.length);
    if (next) this.state.set({ path: next.key });
  }

  /**
   * @param {CallTree} tree
   * @param {number} id
   * @param {number} depth
   */
  matchesStep({ firstFunction, shape }, id, depth) {
    const thread = shape.threads?.[id];
    if (depth >= firstFunction || !thread) return this.matching[id];
    return this.state.matches(thread.name) || this.state.chosen.search.trim() === String(depth ? thread.tid : thread.pid);
  }

  /** @param {CallNode} node */
  isMatch({ tree, id, depth }) {
    return this.isActive && this.matchesStep(tree, id, depth);
  }

  /**
   * Whether the node matches, or one under it does.
   * @param {CallNode} node
   */
  leadsToMatch({ paths, depth }) {
    return this.isActive && paths.some(path => this.deepest[path.index] >= depth);
  }

  /**
   * @param {CallTree} tree
   * @param {CallPath} path
   */
  deepestMatch(tree, path) {
    let depth = tree.firstFunction + path.functions.length - 1;
    while (depth >= 0 && !this.matchesStep(tree, tree.stepAt(path, depth), depth)) depth--;
    return depth;
  }

  /** @param {CallNode} parent */
  collect(parent) {
    for (const node of parent.children) {
      if (this.matches.length >= MATCHES_MAX || !this.leadsToMatch(node)) continue;
      if (this.isMatch(node)) this.matches.push(node);
      this.collect(node);
    }
  }

  /** @param {CallTree} tree which must have its paths whole */
  update(tree) {
    const { state } = this;
    const { profile, functions } = tree.shape;
    this.tree = tree;
    this.matches = [];
    if (this.isActive) {
      this.matching = functions.map(one => state.matchesFunction(one));
      this.deepest = new Int32Array(profile.paths.length).fill(-1);
      for (const path of profile.selected) this.deepest[path.index] = this.deepestMatch(tree, path);
      this.weight = weightOf(profile.selected.filter(path => this.deepest[path.index] >= 0));
      this.collect(tree.root);
    }
    const { matches, current } = this;
    const place = current ? matches.indexOf(current) + 1 : 0;
    this.steps.hidden = !this.isActive;
    this.place.textContent = matches.length
      ? `${place || '–'} of ${matches.length}${matches.length < MATCHES_MAX ? '' : ' or more'}`
      : 'No match';
  }
}
