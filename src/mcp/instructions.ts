/** Hosts cut this at 2 KB. */
export const INSTRUCTIONS = `Fovea searches this project's code and memories by meaning.

Code: start with find_code_pointers when you do not know which file to open. It takes a description, a symbol name or "quoted literal text". Pass a hit's drilldownID, a symbol name or path:line to drill_down for the numbered source, its callers and what was decided about it.

Memories: before you build, debug or redesign something, ask find_memory what is already known. When a decision is made or something surprising is learned, save it with memory_capture in a sentence or two, with the reason.

A note in a reply means the answer may be incomplete, and says why.`;
