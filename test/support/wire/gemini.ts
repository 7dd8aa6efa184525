import { bearer, DEFAULT_USAGE, demand, type Json, type Wire } from "./wire.js";

const partsOf = (contents: Json[], field: string): Json[] =>
  contents.flatMap((content) => content?.parts ?? []).flatMap((part: Json) => part[field] ?? []);

/** Gemini's generateContent. */
export const gemini = (route: ":generateContent" | ":streamGenerateContent"): Wire => ({
  api: "gemini",
  route,
  streams: route === ":streamGenerateContent",
  keyIn: (headers) => (headers["x-goog-api-key"] as string | undefined) ?? bearer(headers),
  error: (message) => ({ error: { message } }),

  read(body) {
    const contents: Json[] = body.contents;
    for (const [index, content] of contents.entries()) {
      demand(
        partsOf([content], "functionCall").length ===
          partsOf([contents[index + 1]], "functionResponse").length,
        "the number of function response parts must equal the number of function call parts",
      );
    }
    const byRole = (role: string) => contents.filter((content) => content.role === role);
    return {
      system: partsOf([body.systemInstruction], "text").join("\n"),
      user: byRole("user")
        .map((content) => partsOf([content], "text").join(""))
        .filter(Boolean),
      turn: byRole("model").length,
      results: partsOf(contents, "functionResponse").map(
        ({ response }) => response.output ?? response.error ?? JSON.stringify(response),
      ),
      tools: (body.tools ?? [])
        .flatMap((tool: Json) => tool.functionDeclarations ?? [])
        .map((tool: Json) => tool.name),
    };
  },

  write({ text, thinking, calls = [], finish, usage = DEFAULT_USAGE }, _request, memory) {
    const parts = [
      ...(thinking === undefined ? [] : [{ text: thinking, thought: true }]),
      ...(text === undefined ? [] : [{ text }]),
      ...calls.map((call) => ({ functionCall: { name: call.tool, args: call.input } })),
    ];
    const finishReason = { cut: "MAX_TOKENS", refusal: "SAFETY", whole: "STOP" }[finish ?? "whole"];
    return {
      responseId: memory.id("resp"),
      candidates: [{ index: 0, content: { role: "model", parts }, finishReason }],
      usageMetadata: usage && {
        promptTokenCount: usage.input,
        candidatesTokenCount: usage.output,
        cachedContentTokenCount: usage.cached ?? 0,
        totalTokenCount: usage.input + usage.output,
      },
    };
  },
});
