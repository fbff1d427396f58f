// Call paths as a tree. A node's children are found on first need and kept, so a change of filter
// only has to count them again.

/**
 * @typedef {object} TreeShape
 * @property {string} key that those of its nodes begin with
 * @property {{paths: CallPath[], selected: CallPath[]}} profile
 * @property {ProfiledFunction[]} functions
 * @property {Thread[]} [threads] if processes and their threads come before the functions
 * @property {(path: CallPath) => number} start the place in a path of its first function; -1 leaves the path out
 * @property {1 | -1} direction 1 goes towards the callers
 */

/** @param {CallPath} path */
function outermost(path) {
  return path.functions.length - 1;
}

class CallTree {
  /** @param {TreeShape} shape */
  constructor(shape) {
    this.shape = shape;
    this.firstFunction = shape.threads ? 2 : 0;
    this.root = new CallNode(this, null, 0, shape.profile.paths.filter(path => shape.start(path) >= 0));
  }

  /**
   * @param {CallPath} path
   * @param {number} depth
   */
  placeAt(path, depth) {
    return this.shape.start(path) + this.shape.direction * (depth - this.firstFunction);
  }

  /**
   * The id of the path's process, thread or function at a depth, or -1 if the path has ended.
   * @param {CallPath} path
   * @param {number} depth
   */
  stepAt(path, depth) {
    if (depth < this.firstFunction) return depth ? path.thread : this.shape.threads?.[path.thread].leader ?? -1;
    const place = this.placeAt(path, depth);
    return place >= 0 && place < path.functions.length ? path.functions[place] : -1;
  }

  /** How many levels the filter leaves, in a tree that has its paths whole. */
  get height() {
    return this.firstFunction + this.shape.profile.selected.reduce((most, path) => Math.max(most, path.functions.length), 0);
  }

  /**
   * Null if the key is not of this tree, or the filter leaves nothing of that node.
   * @param {string} key
   */
  find(key) {
    const [start, ...ids] = key.split('/');
    /** @type {CallNode | undefined} */
    let node = start === this.shape.key && ids.length ? this.root : undefined;
    for (const id of ids) node = node?.children.find(child => child.id === Number(id));
    return node ?? null;
  }
}

class CallNode {
  /**
   * @param {CallTree} tree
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
    this.depth = parent ? parent.depth + 1 : -1;
    /** @type {string} stays the same when the filter changes */
    this.key = parent ? `${parent.key}/${id}` : tree.shape.key;
    this.weight = 0;
    this.everInlining = 0;
    /** @type {?CallPath[]} those whose leaf it is */
    this.ending = null;
    /** @type {?CallNode[]} */
    this.found = null;
    /** @type {CallNode[]} */
    this.counted = [];
    /** @type {?CallPath[]} */
    this.countedFor = null;
  }

  /** @returns {number} */
  get total() {
    return this.parent ? this.weight : this.children.reduce((sum, child) => sum + child.weight, 0);
  }

  /** Null for a process or a thread. */
  get function() {
    return this.depth >= this.tree.firstFunction ? this.tree.shape.functions[this.id] : null;
  }

  get name() {
    return (this.function ?? this.tree.shape.threads?.[this.id])?.name ?? '';
  }

  /** The image, or which process or thread it is. */
  get detail() {
    const thread = this.tree.shape.threads?.[this.id];
    return this.function?.image ?? (this.depth ? `thread ${thread?.tid}` : `process ${thread?.pid}`);
  }

  /** Of a function, over the paths that the filter leaves. */
  get inlining() {
    const { tree, depth } = this;
    const bitsOf = (/** @type {CallPath[]} */ paths) => (
      paths.reduce((bits, path) => bits | path.inlining[tree.placeAt(path, depth)], 0));
    this.everInlining ||= bitsOf(this.paths);
    return this.everInlining === Inlining.partly ? bitsOf(this.paths.filter(path => path.weight)) : this.everInlining;
  }

  /** What it has as the paths' leaf. */
  get self() {
    const { tree, depth } = this;
    this.ending ??= this.function ? this.paths.filter(path => tree.placeAt(path, depth) === 0) : [];
    return weightOf(this.ending);
  }

  /** @returns {CallNode[]} from the root to itself */
  get lineage() {
    return this.parent ? [...this.parent.lineage, this] : [this];
  }

  /**
   * Whether the other is this one, or is under it.
   * @param {?CallNode} other
   */
  holds(other) {
    return other !== null && `${other.key}/`.startsWith(`${this.key}/`);
  }

  /** @returns {CallNode[]} those that the filter leaves, heaviest first */
  get children() {
    const { tree } = this;
    const { selected } = tree.shape.profile;
    if (this.countedFor === selected) return this.counted;
    this.found ??= [...groupBy(this.paths, path => tree.stepAt(path, this.depth + 1))]
      .flatMap(([id, paths]) => (id < 0 ? [] : new CallNode(tree, this, id, paths)));
    for (const child of this.found) child.weight = weightOf(child.paths);
    this.countedFor = selected;
    this.counted = this.found.filter(child => child.weight).sort((a, b) => b.weight - a.weight);
    return this.counted;
  }
}
