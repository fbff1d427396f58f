// The call tree: processes, threads and then functions. A node's children are found on first need.

const CallDepth = { root: -1, process: 0, thread: 1, firstFunction: 2 };

class CallNode {
  /**
   * @param {{profile: Profile, inverted: boolean}} tree
   * @param {?CallNode} parent
   * @param {number} id of a thread or a function
   * @param {Tally[]} tallies those whose paths pass through here
   */
  constructor(tree, parent, id, tallies) {
    this.tree = tree;
    this.parent = parent;
    this.id = id;
    this.tallies = tallies;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : CallDepth.root;
    /** @type {string} stays the same when the filter changes */
    this.path = parent ? `${parent.path}/${id}` : '';
    this.total = tallies.reduce((sum, tally) => sum + tally.samples, 0);
    /** @type {?CallNode[]} */
    this.found = null;
  }

  get isFunction() {
    return this.depth >= CallDepth.firstFunction;
  }

  get name() {
    const { functions, threads } = this.tree.profile.description;
    return this.isFunction ? functions[this.id].name : threads[this.id].name;
  }

  /** The image, or which process or thread it is. */
  get detail() {
    const { functions, threads } = this.tree.profile.description;
    if (this.isFunction) return functions[this.id].image;
    const { pid, tid } = threads[this.id];
    return this.depth === CallDepth.process ? `process ${pid}` : `thread ${tid}`;
  }

  get self() {
    if (this.tree.inverted) return this.depth === CallDepth.firstFunction ? this.total : 0;
    return this.children.reduce((left, child) => left - child.total, this.total);
  }

  /**
   * @param {Tally} tally
   * @returns {number | undefined}
   */
  nextStep(tally) {
    const { profile, inverted } = this.tree;
    if (this.depth === CallDepth.root) return profile.description.threads[tally.thread].leader;
    if (this.depth === CallDepth.process) return tally.thread;
    const functions = profile.functionsOf(tally);
    const level = this.depth - CallDepth.thread;
    return functions[inverted ? level : functions.length - 1 - level];
  }

  /** @returns {CallNode[]} heaviest first */
  get children() {
    this.found ??= [...groupBy(this.tallies, tally => this.nextStep(tally))]
      .flatMap(([id, tallies]) => (id === undefined ? [] : new CallNode(this.tree, this, id, tallies)))
      .sort((a, b) => b.total - a.total);
    return this.found;
  }
}
