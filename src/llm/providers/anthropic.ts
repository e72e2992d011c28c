import Anthropic from '#anthropic';
import { type CompletionFunction, NO_KEY, SDK_OPTIONS } from './provider.js';

export const complete: CompletionFunction = async ({ model, baseUrl, apiKey = NO_KEY }, prompt, fetch) => {
  const { system, messages, maxTokens, schema } = prompt;
  // The SDK sends the key as a bearer token. Gateways may know only the header that it used to send.
  const defaultHeaders = new URL(baseUrl).hostname === 'api.anthropic.com' ? {} : { 'x-api-key': apiKey };
  const client = new Anthropic({ ...SDK_OPTIONS, baseURL: baseUrl, apiKey, defaultHeaders, fetch });
  const { content, stop_reason, stop_details } = await client.messages.create({
    model,
    system,
    messages,
    max_tokens: maxTokens,
    ...(schema && { output_config: { format: { type: 'json_schema', schema } } }),
  });
  if (stop_reason === 'refusal') return { refusal: stop_details?.explanation ?? '' };
  return content.map((block) => (block.type === 'text' ? block.text : '')).join('');
};
