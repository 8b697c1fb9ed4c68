// Command tenon lets a coding agent, or a person, understand and change a code base.
package main

import (
	"os"

	"tenon/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
