// What the user says through a tool: the answer to a question, or the reason for turning a call down. Hosts log both
// as the tool's result.

import { oneLine } from '../../common/text.js';
import { type JsonObject, objectOf, stringOf, textsIn } from './turn.js';

const CLAUDE_REFUSAL =
  /^(?:The user doesn't want to (?:proceed with this tool use|take this action)|Permission for this tool use was denied)\..{0,300}?the user said:\s*(.+)/s;
/** Claude Code writes these where the user's reason would be, or after it. */
const CLAUDE_ADDITION = /^The user wants to clarify these questions\..*|\n+Note: The user's next message may .*/s;
const OPENCODE_REFUSAL = /^(?:Error: )?The user rejected permission to use this .{0,80}?feedback: (.+)/s;
const GEMINI_REFUSAL = /^Plan rejected\. User feedback: (.+?)\s*(?:The plan is stored at: .*)?$/s;

/** The question is quoted, since its words are the agent's. */
function answered(question: unknown, answer: unknown): string[] {
  const said = textsIn(answer).join(', ').trim();
  return said ? [`> ${oneLine(stringOf(question) ?? '')}\n${said}`] : [];
}

function listOf(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.map(objectOf) : [];
}

function parsed(json: unknown): JsonObject {
  try {
    return objectOf(JSON.parse(String(json)));
  } catch {
    return {};
  }
}

function reasonIn(refusal: RegExp, text: unknown): string[] {
  return refusal.exec(stringOf(text) ?? '')?.slice(1) ?? [];
}

/** Reads a file's records in order. An MCP server can put any words in its result, so those never count. */
export function claudeCodeAnswers(): (record: JsonObject) => string[] {
  const foreignCalls = new Set<unknown>();
  return ({ message, toolUseResult }) =>
    listOf(objectOf(message).content).flatMap(({ type, id, name, tool_use_id: call, is_error: isError, content }) => {
      if (type === 'tool_use' && String(name).startsWith('mcp__')) foreignCalls.add(id);
      if (type !== 'tool_result' || foreignCalls.has(call)) return [];
      if (isError)
        return reasonIn(CLAUDE_REFUSAL, textsIn(content)[0]).map((reason) => reason.replace(CLAUDE_ADDITION, ''));
      const { answers, annotations } = objectOf(toolUseResult);
      return Object.entries(objectOf(answers)).flatMap(([question, answer]) =>
        answered(question, [answer, objectOf(objectOf(annotations)[question]).notes].flat()),
      );
    });
}

/** Reads a file's payloads in order. A question may be marked as asking for a secret. */
export function codexAnswers(): (payload: JsonObject) => string[] {
  const asked = new Map<unknown, JsonObject[]>();
  return ({ type, name, call_id: call, arguments: args, output }) => {
    if (type === 'function_call' && name === 'request_user_input') asked.set(call, listOf(parsed(args).questions));
    if (type !== 'function_call_output') return [];
    return (asked.get(call) ?? []).flatMap(({ id, question, isSecret }) => {
      const { answers } = objectOf(objectOf(parsed(textsIn(output)[0]).answers)[String(id)]);
      const typed = textsIn(answers).map((answer) => answer.replace(/^user_note: /, ''));
      return isSecret ? [] : answered(question, typed);
    });
  };
}

export function geminiAnswers(toolCalls: unknown): string[] {
  return listOf(toolCalls).flatMap(({ name, args, result }) => {
    const { output } = objectOf(objectOf(listOf(result)[0]?.functionResponse).response);
    if (name === 'exit_plan_mode') return reasonIn(GEMINI_REFUSAL, output);
    const questions = name === 'ask_user' ? listOf(objectOf(args).questions) : [];
    return questions.flatMap(({ question }, at) => answered(question, objectOf(parsed(output).answers)[at]));
  });
}

export function opencodeAnswers({ tool, state }: JsonObject): string[] {
  const { input, metadata, error } = objectOf(state);
  if (tool !== 'question')
    return /^(?:[a-z]+|apply_patch)$/.test(String(tool)) ? reasonIn(OPENCODE_REFUSAL, error) : [];
  const answers = [objectOf(metadata).answers].flat();
  return listOf(objectOf(input).questions).flatMap(({ question }, at) => answered(question, answers[at]));
}
