package main

import (
	"go/ast"
	"go/parser"
	"io/fs"
	"path/filepath"
	"strings"

	"tenon/internal/dev/accuracy/truth"
)

// declarations prints functions, methods, package-level variables and constants,
// and named types at any depth with their fields and interface methods.
func (o *oracle) declarations() error {
	return filepath.WalkDir(o.root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "testdata" {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".go") {
			return err
		}
		file, err := parser.ParseFile(o.files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		o.emit(truth.Record{File: o.path(file.Package)})
		o.declaredIn(file)
		clear(o.sources)
		return nil
	})
}

func (o *oracle) declaredIn(file *ast.File) {
	ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			o.declare(n.Name)
		case *ast.ValueSpec:
			if len(stack) == 2 {
				o.declare(n.Names...)
			}
		case *ast.TypeSpec:
			o.declare(n.Name)
			if !n.Assign.IsValid() {
				o.members(n.Type)
			}
		}
		return true
	})
}

func (o *oracle) members(typ ast.Expr) {
	switch typ := typ.(type) {
	case *ast.InterfaceType:
		for _, method := range typ.Methods.List {
			o.declare(method.Names...)
		}
	case *ast.StructType:
		for _, field := range typ.Fields.List {
			if o.declare(field.Names...); field.Names == nil {
				o.declare(embeddedName(field.Type))
			}
		}
	}
}

func embeddedName(typ ast.Expr) *ast.Ident {
	switch typ := typ.(type) {
	case *ast.StarExpr:
		return embeddedName(typ.X)
	case *ast.IndexExpr:
		return embeddedName(typ.X)
	case *ast.IndexListExpr:
		return embeddedName(typ.X)
	case *ast.SelectorExpr:
		return typ.Sel
	}
	return typ.(*ast.Ident)
}

func (o *oracle) declare(names ...*ast.Ident) {
	for _, name := range names {
		if name.Name != "_" {
			o.emit(truth.Record{Declaration: o.place(name.Pos()), Name: name.Name})
		}
	}
}
