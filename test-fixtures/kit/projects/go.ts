import type { Project } from "./project.ts";

const testOf = (name: string, wrong: string) => `func Test${name}(t *testing.T) {
	if ${wrong} {
		t.Fail()
	}
}
`;
const TEST_HEAD = 'package words\n\nimport "testing"\n\n';
const main = (call: string) => `package main

import (
	"fmt"
	"os"

	"example.com/words/words"
)

func main() { fmt.Println(words.${call}(os.Args[1])) }
`;

/** A new function's test does not compile on the old code, most packages have no tests, and the agent leaves a binary. */
export const go: Project = {
  needs: ["go", "gofmt"],
  files: {
    "go.mod": "module example.com/words\n\ngo 1.19\n",
    "cmd/count/main.go": main("Count"),
    "words/count.go": `package words

import "strings"

func Count(text string) int { return len(strings.Fields(text)) }
`,
    "words/count_test.go": TEST_HEAD + testOf("Count", 'Count("a b") != 2'),
  },
  prepare: "go test ./...",
  tasks: `
  - id: first
    title: Give a text's first word
    touches: [words/first.go]
    tests: [words/first_test.go]
    checks:
      - run: go test ./... -run TestFirst
        control: discrimination
      - test -z "$(gofmt -l .)"
  - id: command
    title: Add a command for it
    after: [first]
    touches: [cmd/first/]
    checks:
      - go vet ./...
      - set -o pipefail; go run ./cmd/first "to be" | grep -qx to
`,
  work: {
    first: {
      files: {
        "words/first.go": `package words

import "strings"

func First(text string) string { return strings.Fields(text)[0] }
`,
        "words/first_test.go": TEST_HEAD + testOf("First", 'First(" a b") != "a"'),
      },
      runs: "go test -coverprofile=cover.out ./...",
    },
    command: { files: { "cmd/first/main.go": main("First") }, runs: "go build ./cmd/first && ./first a" },
  },
};
