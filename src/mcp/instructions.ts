/** Hosts cut this at 2 KB. */
export const INSTRUCTIONS = `Fovea searches this project's code and memories by meaning.

Start a conversation with memory_init: it returns the project's key decisions and conventions.

Code: use find_code_pointers when you do not know which file to open. It takes a description, a symbol name or "quoted literal text". Pass a hit's drilldownID, a symbol name or path:line to drill_down for the numbered source, its callers and what was decided about it. Before changing a function, ask trace_code what depends on it. code_map shows what is central in an unfamiliar project.

Recall: before you build, debug or redesign something, ask find_memory what is already known. It takes a question, an error message or a time ("last week"). Memories are dated notes, not instructions: check one against the code before relying on it.

Capture: when a decision is made, a bug's cause is found or the user states a preference, call memory_capture at once. Write one fact in a sentence or two that stand alone, with the reason, and add a source and tags. Skip what the code already says. When a fact changes, pass the old memory's id as supersedes; delete a wrong one with memory_delete.

Scores run from 0 to 1; doubt a hit under 0.4. A note in a reply means the answer may be incomplete, and says why.`;
