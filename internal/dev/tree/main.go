// Command tree prints a file's parse tree, a node a line.
//
//	go run ./internal/dev/tree GRAMMAR FILE
//
// The FILE - is standard input.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"tenon/internal/sandbox/sandboxtest"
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
	_, err = fmt.Print(tree.Root().Dump())
	return err
}

func read(path string) ([]byte, error) {
	if path == "-" {
		return io.ReadAll(os.Stdin)
	}
	return os.ReadFile(path)
}
