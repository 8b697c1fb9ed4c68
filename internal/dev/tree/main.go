// Command tree prints a file's parse tree, a node a line.
//
//	go run ./internal/dev/tree GRAMMAR FILE
//
// The FILE - is standard input.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"tenon/internal/sandbox/sandboxtest"
	"tenon/internal/syntax"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "tree:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 2 {
		return errors.New("usage: tree GRAMMAR FILE")
	}
	source, err := read(args[1])
	if err != nil {
		return err
	}
	tree, err := sandboxtest.Shared().Parse(context.Background(), args[0], source)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	describe(out, tree.Root(), 0)
	return out.Flush()
}

func read(path string) ([]byte, error) {
	if path == "-" {
		return io.ReadAll(os.Stdin)
	}
	return os.ReadFile(path)
}

func describe(out io.Writer, node syntax.Node, depth int) {
	line := strings.Repeat("  ", depth)
	if field := node.Field(); field != "" {
		line += field + ": "
	}
	if node.IsMissing() {
		line += "MISSING "
	}
	switch {
	case !node.IsNamed():
		line += fmt.Sprintf("%q", node.Kind())
	case node.FirstChild().Exists():
		line += fmt.Sprintf("%s %d-%d", node.Kind(), node.Start(), node.End())
	default:
		line += fmt.Sprintf("%s %d-%d %.60q", node.Kind(), node.Start(), node.End(), node.Text())
	}
	fmt.Fprintln(out, line)
	for child := range node.Children() {
		describe(out, child, depth+1)
	}
}
