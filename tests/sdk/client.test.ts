// Drives the built binary with the official SDK, which validates every reply against the protocol's schemas.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { type TestContext, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { CallToolResultSchema, ErrorCode } from "@modelcontextprotocol/sdk/types.js";

const binary = process.env.CT_MCP_BINARY ?? "../../target/debug/ct-mcp";

async function stdio(): Promise<Transport> {
  return new StdioClientTransport({ command: binary, stderr: "ignore" });
}

async function http(t: TestContext): Promise<Transport> {
  const args = ["--transport", "http", "--port", "0"];
  const server = spawn(binary, args, { env: {}, stdio: ["ignore", "ignore", "pipe"] });
  t.after(() => server.kill());
  for await (const line of createInterface(server.stderr)) {
    const url = /http:\/\/\S+$/.exec(line);
    assert.ok(url, line);
    return new StreamableHTTPClientTransport(new URL(url[0]));
  }
  throw new Error("The server exited before it gave its URL.");
}

async function checkProduct(client: Client, claimed: unknown) {
  const claim = { claim_type: "product", values: [0.01, 0.02], claimed_result: claimed };
  const reply = CallToolResultSchema.parse(await client.callTool({ name: "verify_arithmetic", arguments: claim }));
  const [item] = reply.content;
  assert.ok(item?.type === "text");
  const body = JSON.parse(item.text);
  assert.deepEqual(reply.structuredContent, body);
  return { isError: reply.isError, body };
}

for (const connect of [stdio, http]) {
  test(connect.name, { timeout: 120_000 }, async (t) => {
    const client = new Client({ name: "sdk-check", version: "1" });
    t.after(() => client.close());
    await client.connect(await connect(t));
    assert.equal(client.getServerVersion()?.name, "critical-thinking-mcp");

    await t.test("lists the tools", async () => {
      const names = (await client.listTools()).tools.map((tool) => tool.name);
      assert.deepEqual(names.slice(0, 9), [
        "validate_reasoning_chain",
        "check_numeric_claims",
        "detect_drift",
        "evaluate_tradeoffs",
        "check_plan_validity",
        "score_response_quality",
        "validate_confidence",
        "verify_arithmetic",
        "detect_concurrency_patterns",
      ]);
    });

    await t.test("passes a right claim", async () => {
      const { isError, body } = await checkProduct(client, 0.0002);
      assert.deepEqual([isError, body.status], [undefined, "PASS"]);
    });

    await t.test("blocks a wrong one", async () => {
      const { isError, body } = await checkProduct(client, 0.004);
      assert.deepEqual([isError, body.status, body.partial.computed_result], [true, "ENFORCEMENT_FAIL", 0.0002]);
    });

    await t.test("refuses bad input and unknown tools", async () => {
      const { isError, body } = await checkProduct(client, "plenty");
      assert.deepEqual([isError, body.status, body.errors[0].path], [true, "INVALID_INPUT", "/claimed_result"]);
      await assert.rejects(client.callTool({ name: "no_such_tool" }), { code: ErrorCode.InvalidParams });
    });

    await t.test("reads both resources", async () => {
      const files = { "ct-mcp://capability-map": "docs/capabilities.md", "ct-mcp://description": "README.md" };
      const listed = (await client.listResources()).resources.map((resource) => resource.uri);
      assert.deepEqual(listed, Object.keys(files));
      for (const [uri, file] of Object.entries(files)) {
        const text = await readFile(`../../${file}`, "utf8");
        assert.deepEqual((await client.readResource({ uri })).contents, [{ uri, mimeType: "text/markdown", text }]);
      }
    });
  });
}
