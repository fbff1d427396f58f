// What describe.c and its parts write. Times are nanoseconds since the capture began.
// The page's scripts are joined in order of name, and share one scope.

/**
 * @typedef {{from: number, to: number}} TimeRange
 * @typedef {{time: number, end: number, thread: number, group: ?string, channel: ?string, text: string}} LogEntry
 * @typedef {{text: string, remedy: ?string, touches: string[], counter: ?string, from_ns: ?number, to_ns: ?number}} Doubt
 */

/**
 * @typedef {object} Thread
 * @property {number} pid
 * @property {number} tid
 * @property {string} name empty if it is left out, and leads no thread that is not
 * @property {number} leader
 * @property {number} [end] when it exited
 * @property {boolean} [isLeftOut] by gator-dump's filter
 * @property {boolean} [isIdler] as in idlers.h
 */

/**
 * @typedef {object} ProfiledFunction
 * @property {string} name as it is shown
 * @property {string} wholeName no other function in the image has it
 * @property {string} image
 * @property {string} [file] where it is declared
 * @property {number} [line]
 * @property {boolean} [isNote] as in notes.h
 */

/**
 * @typedef {object} Measure
 * @property {string} name as --measure takes it
 * @property {string} title
 * @property {string} units
 * @property {?string} counter
 * @property {boolean} isTime it weighs the spans of the lives
 * @property {number} samples which list of them it weighs, or -1
 * @property {number} scale what their weights are multiplied by
 */

/**
 * @typedef {object} Quantity
 * @property {string} title
 * @property {string} name
 * @property {string} units
 * @property {string} description
 * @property {boolean} isMachineWide counts all threads, whichever are chosen
 */

/**
 * @typedef {object} CounterTraits
 * @property {string} display
 * @property {number} multiplier
 * @property {boolean} isIncrement
 * @property {boolean} isRunningTime stands in for switches where those were not recorded
 * @property {boolean} isOfProcesses its lanes' threads are leaders
 * @property {boolean} isResident
 * @property {boolean} perCore
 * @property {number} activity what a counter with no values is worked out from, or -1
 * @property {number} knownUntil
 * @typedef {Quantity & CounterTraits} Counter
 */

/**
 * Its steps are in postfix order. A string is an operator, and null a trait that is not known.
 * @typedef {Quantity & {obstacle: ?string, isEstimate: boolean, steps: (?number | string | {counter: number})[]}} Metric
 */

/**
 * @typedef {object} Waker
 * @property {?string} name of a thread, or "timer" or "interrupt"
 * @property {number} [tid]
 * @property {number} [thread] if it was recorded
 * @property {number} [function]
 * @property {boolean} isExit
 */

/**
 * @typedef {TimeRange & {thread: number, source: number, isCut: boolean, lines: StoryLine[]}} Story
 * @typedef {{text: string, isCalls: boolean}} StoryLine
 */

/**
 * @typedef {object} Listing
 * @property {number} function
 * @property {?string} noSource why there are no lines, and what would supply them
 * @property {?string} noDisassembly likewise
 * @property {[file: number, line: number, text: ?string][]} lines
 * @property {[address: string, text: ?string, line: number][]} instructions
 * @property {[position: number, instruction: number][]} sites
 */

/**
 * @typedef {[before: ?number, after: ?number]} Sides
 * @typedef {object} ComparedRow
 * @property {string} name
 * @property {string} wholeName
 * @property {?string} image null for the running time or a counter
 * @property {number} function among the page's, or -1
 * @property {string} units
 * @property {Sides} self
 * @property {Sides} total
 * @property {boolean} isMachineWide
 * @property {string} finding
 */

/**
 * @typedef {object} Baseline
 * @property {string[]} titles
 * @property {string} verdict
 * @property {number} threshold
 * @property {string[]} reasons
 * @property {ComparedRow[]} rows
 * @property {[caller: number, row: number, before: number, after: number][]} steps as in compared-paths.h
 */

/**
 * @typedef {object} Description
 * @property {string} title
 * @property {number} from
 * @property {number} to
 * @property {number} resolution the shortest time that the view may span
 * @property {boolean} isFiltered gator-dump was told to keep only some threads or cores
 * @property {boolean} hasAllThreads
 * @property {boolean} hasSwitches
 * @property {boolean} knowsIdle
 * @property {boolean} knowsModes user time can be told from system time
 * @property {boolean} knowsRunnable
 * @property {boolean} knowsWakeups
 * @property {boolean} knowsIo
 * @property {string} adviceOnWaits
 * @property {number[]} cores
 * @property {Counter[]} counters
 * @property {Metric[]} metrics
 * @property {LogEntry[]} log
 * @property {Measure[]} measures
 * @property {string} measure the one that --measure chose
 * @property {number} stride the most samples that one kept stands for
 * @property {ProfiledFunction[]} functions
 * @property {Listing[]} listings
 * @property {string[]} files
 * @property {boolean} listsAllCode
 * @property {Waker[]} wakers
 * @property {Story[]} stories
 * @property {Thread[]} threads the idle thread is first
 * @property {Baseline} [baseline]
 * @property {{label: string, text: string}[]} details
 * @property {Doubt[]} doubts
 * @property {string[]} hints
 * @property {string[]} omissions
 */

/**
 * @typedef {object} View
 * @property {HTMLElement[]} elements
 * @property {() => void} update shows the state as it now is
 * @property {Record<string, Action>} [keys]
 * @typedef {(() => void) | undefined} Action
 */
