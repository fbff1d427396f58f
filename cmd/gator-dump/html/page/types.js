// What describe.c and code.c write. Times are nanoseconds since the capture began.
// The page's scripts are joined in order of name, and share one scope.

/**
 * @typedef {{pid: number, tid: number, name: string, leader: number}} Thread
 * @typedef {{time: number, thread: number, group: ?string, channel: ?string, text: string}} LogEntry
 * @typedef {{from: number, to: number}} TimeRange
 * @typedef {{text: string, remedy: ?string, touches: string[], from_ns: ?number, to_ns: ?number}} Doubt
 */

/**
 * @typedef {object} ProfiledFunction
 * @property {string} name as it is shown
 * @property {string} wholeName no other function in the image has it
 * @property {string} image
 * @property {string} [file] where it is declared
 * @property {number} [line]
 */

/**
 * @typedef {object} Counter
 * @property {string} title
 * @property {string} name
 * @property {string} units
 * @property {string} description
 * @property {string} display
 * @property {number} multiplier
 * @property {boolean} isIncrement
 * @property {boolean} isRunningTime stands in for switches where those were not recorded
 * @property {boolean} isMachineWide counts all threads, whichever are chosen
 * @property {boolean} perCore
 * @property {number} activity what a counter with no values is worked out from, or -1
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
 * @property {number[]} cores
 * @property {Counter[]} counters
 * @property {LogEntry[]} log
 * @property {number} stride the most samples that one kept stands for
 * @property {ProfiledFunction[]} functions
 * @property {Listing[]} listings
 * @property {string[]} files
 * @property {boolean} listsAllCode
 * @property {Thread[]} threads the idle thread is first
 * @property {{label: string, text: string}[]} details
 * @property {Doubt[]} doubts
 * @property {string[]} hints
 * @property {string[]} omissions
 */

/**
 * @typedef {object} View
 * @property {HTMLElement[]} elements
 * @property {() => void} update shows the state as it now is
 */
