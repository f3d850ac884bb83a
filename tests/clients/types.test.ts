import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import ts from "typescript";

function linesWithAny(text: string): number[] {
  const file = ts.createSourceFile("checked.ts", text, ts.ScriptTarget.Latest);
  const lines: number[] = [];
  const visit = (node: ts.Node): void => {
    if (node.kind === ts.SyntaxKind.AnyKeyword) lines.push(file.getLineAndCharacterOfPosition(node.end).line + 1);
    node.forEachChild(visit);
  };
  visit(file);
  return lines;
}

test("the generated types have no any", () => {
  const generated = readFileSync("target/clients/umpire-api.ts", "utf8");
  assert.deepEqual(linesWithAny(generated), []);
  assert.equal(linesWithAny(generated.replace("stands_lost: number;", "stands_lost: any;")).length, 1);
});
