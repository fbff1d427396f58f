// The call tree: processes, threads and then functions. A node's children are found on first
// need and kept, so a change of filter only has to count them again.

const CallDepth = { root: -1, process: 0, thread: 1, firstFunction: 2 };

class CallNode {
  /**
   * @param {{profile: Profile, inverted: boolean}} tree
   * @param {?CallNode} parent
   * @param {number} id of a thread or a function
   * @param {CallPath[]} paths those that pass through here
   */
  constructor(tree, parent, id, paths) {
    this.tree = tree;
    this.parent = parent;
    this.id = id;
    this.paths = paths;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : CallDepth.root;
    /** @type {string} stays the same when the filter changes */
    this.key = parent ? `${parent.key}/${id}` : '';
    this.total = 0;
    /** @type {?CallNode[]} */
    this.found = null;
    /** @type {CallNode[]} */
    this.counted = [];
    /** @type {?CallPath[]} */
    this.countedFor = null;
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

  /** Of a function, over the paths that the filter leaves. */
  get inlining() {
    const level = this.depth - CallDepth.firstFunction;
    const index = this.tree.inverted ? level : -1 - level;
    return this.paths.reduce((bits, path) => (path.samples ? bits | (path.inlining.at(index) ?? 0) : bits), 0);
  }

  get self() {
    if (this.tree.inverted) return this.depth === CallDepth.firstFunction ? this.total : 0;
    return this.children.reduce((left, child) => left - child.total, this.total);
  }

  /**
   * @param {CallPath} path
   * @returns {number | undefined}
   */
  nextStep({ thread, functions }) {
    const { profile, inverted } = this.tree;
    if (this.depth === CallDepth.root) return profile.description.threads[thread].leader;
    if (this.depth === CallDepth.process) return thread;
    const level = this.depth - CallDepth.thread;
    return functions[inverted ? level : functions.length - 1 - level];
  }

  /** @returns {CallNode[]} those that the filter leaves, heaviest first */
  get children() {
    const { selected } = this.tree.profile;
    if (this.countedFor === selected) return this.counted;
    this.found ??= [...groupBy(this.paths, path => this.nextStep(path))]
      .flatMap(([id, paths]) => (id === undefined ? [] : new CallNode(this.tree, this, id, paths)));
    for (const child of this.found) child.total = samplesOf(child.paths);
    this.countedFor = selected;
    this.counted = this.found.filter(child => child.total).sort((a, b) => b.total - a.total);
    return this.counted;
  }
}
