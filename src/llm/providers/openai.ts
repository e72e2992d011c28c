import OpenAI from '#openai';
import { type CompletionFunction, NO_KEY, SDK_OPTIONS } from './provider.js';

/** Chat Completions, which LM Studio, llama.cpp, vLLM and most gateways also speak. */
export const complete: CompletionFunction = async ({ provider, model, baseUrl, apiKey = NO_KEY }, prompt, fetch) => {
  const { system, messages, maxTokens, schema } = prompt;
  const client = new OpenAI({ ...SDK_OPTIONS, baseURL: baseUrl, apiKey, organization: null, project: null, fetch });
  const { choices } = await client.chat.completions.create({
    model,
    messages: [{ role: 'system', content: system }, ...messages],
    // OpenAI's reasoning models refuse both the older name and a temperature.
    ...(provider === 'openai' ? { max_completion_tokens: maxTokens } : { max_tokens: maxTokens, temperature: 0.2 }),
    ...(schema && { response_format: { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema } } }),
  });
  const [choice] = choices;
  if (choice?.finish_reason === 'content_filter') return { refusal: 'A content filter stopped it' };
  return choice?.message.refusal ? { refusal: choice.message.refusal } : (choice?.message.content ?? '');
};
