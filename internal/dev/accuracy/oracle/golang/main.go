// Command golang is the oracle for Go: go/types for references, and with
// -declarations, go/parser over every file outside testdata.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"

	"golang.org/x/tools/go/packages"

	"tenon/internal/dev/accuracy/truth"
)

type oracle struct {
	root    string
	files   *token.FileSet
	sources map[string][]byte
	out     *json.Encoder
	err     error
}

func main() {
	declarations := flag.Bool("declarations", false, "print declarations, not references")
	flag.Parse()
	out := bufio.NewWriter(os.Stdout)
	o := &oracle{files: token.NewFileSet(), sources: map[string][]byte{}, out: json.NewEncoder(out)}
	var err error
	if o.root, err = filepath.Abs(flag.Arg(0)); err == nil && *declarations {
		err = o.declarations()
	} else if err == nil {
		err = o.references()
	}
	if err = errors.Join(err, o.err, out.Flush()); err != nil {
		fmt.Fprintln(os.Stderr, "oracle:", err)
		os.Exit(1)
	}
}

func (o *oracle) emit(r truth.Record) {
	if o.err == nil {
		o.err = o.out.Encode(r)
	}
}

// path returns a file's path in the project, or "" if it lies outside.
func (o *oracle) path(pos token.Pos) string {
	path, err := filepath.Rel(o.root, o.files.PositionFor(pos, false).Filename)
	if err != nil || !filepath.IsLocal(path) {
		return ""
	}
	return filepath.ToSlash(path)
}

func (o *oracle) place(pos token.Pos) string {
	at := o.files.PositionFor(pos, false)
	if o.sources[at.Filename] == nil && o.err == nil {
		o.sources[at.Filename], o.err = os.ReadFile(at.Filename)
	}
	if o.err != nil {
		return ""
	}
	return truth.Place(o.path(pos), o.sources[at.Filename], at.Line, at.Offset)
}

// references type-checks the project with its tests. It downloads nothing: a name
// whose type comes from a missing module is reported as unknown.
func (o *oracle) references() error {
	env := append(os.Environ(), "CGO_ENABLED=0", "GOPROXY=off")
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Dir: o.root, Env: env, Tests: true, Fset: o.files}, "./...")
	for _, p := range loaded {
		for _, file := range p.Syntax {
			if path := o.path(file.Package); path != "" {
				o.emit(truth.Record{File: path})
				ast.Inspect(file, func(n ast.Node) bool {
					if name, ok := n.(*ast.Ident); ok {
						o.name(name, p.TypesInfo)
					}
					return true
				})
			}
		}
	}
	return err
}

func (o *oracle) name(name *ast.Ident, info *types.Info) {
	declared, declares := info.Defs[name]
	used := info.Uses[name]
	if kind := kindOf(declared); kind != "" && name.Name != "_" {
		o.emit(truth.Record{Def: o.place(name.Pos()), Name: name.Name, Kind: kind})
	}
	if kindOf(used) != "" && o.path(used.Pos()) != "" {
		o.emit(truth.Record{Use: o.place(name.Pos()), Def: o.place(used.Pos())})
	}
	if !declares && used == nil {
		o.emit(truth.Record{Unknown: o.place(name.Pos())})
	}
}

func kindOf(object types.Object) string {
	switch object := object.(type) {
	case *types.Func:
		if object.Signature().Recv() != nil {
			return "method"
		}
		return "function"
	case *types.TypeName:
		if _, isParameter := object.Type().(*types.TypeParam); !isParameter {
			return "type"
		}
	}
	return ""
}
