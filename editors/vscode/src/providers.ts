export interface Provider {
  id: string;
  label: string;
  description?: string;
  /** A model's name, as a hint. */
  example: string;
  /** The variable that the server reads the key from. */
  keyVariable: string;
  /** What an empty key means, where one isn't needed. */
  withoutKey?: string;
  /** Set where the user has to give an address. */
  address?: { value?: string; placeHolder?: string };
}

/** What Choose Model offers. */
export const PROVIDERS: readonly Provider[] = [
  { id: "minimax", label: "MiniMax", example: "MiniMax-M3", keyVariable: "MINIMAX_API_KEY" },
  { id: "anthropic", label: "Anthropic", example: "claude-sonnet-4-5", keyVariable: "ANTHROPIC_API_KEY" },
  { id: "openai", label: "OpenAI", example: "gpt-5", keyVariable: "OPENAI_API_KEY" },
  { id: "gemini", label: "Gemini", example: "gemini-2.5-pro", keyVariable: "GEMINI_API_KEY" },
  {
    id: "vertex",
    label: "Vertex AI",
    example: "gemini-2.5-pro",
    keyVariable: "GOOGLE_VERTEX_API_KEY",
    withoutKey: "Leave empty to use the Google credentials in the editor's environment",
  },
  {
    id: "bedrock",
    label: "Amazon Bedrock",
    example: "amazon.nova-pro-v1:0",
    keyVariable: "AWS_BEARER_TOKEN_BEDROCK",
    withoutKey: "Leave empty to use the AWS credentials in the editor's environment",
  },
  {
    id: "azure",
    label: "Azure OpenAI",
    example: "your deployment's name",
    keyVariable: "AZURE_OPENAI_API_KEY",
    address: { placeHolder: "https://RESOURCE.openai.azure.com" },
  },
  {
    id: "openai-compatible",
    label: "Your own server",
    description: "Ollama, llama.cpp, vLLM or a gateway",
    example: "qwen3:8b",
    keyVariable: "OPENAI_COMPATIBLE_API_KEY",
    withoutKey: "Leave empty if it needs none",
    address: { value: "http://127.0.0.1:11434/v1" },
  },
];
