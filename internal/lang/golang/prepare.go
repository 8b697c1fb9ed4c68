package golang

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"

	"tenon/internal/text"
)

// longestType bounds how far prepare reads the operand of one "new".
const longestType = 2000

// prepare respells the "new" of "new(value)", whose operand the grammar takes to
// be a type, so that it parses as any other call.
func prepare(source []byte) []byte {
	var prepared []byte
	for at := range text.Occurrences(source, "new(") {
		if rest := source[at+len("new"):]; !startsWithType(rest[:min(len(rest), longestType)]) {
			if prepared == nil {
				prepared = bytes.Clone(source)
			}
			prepared[at] = 'N'
		}
	}
	if prepared == nil {
		return source
	}
	return prepared
}

// startsWithType reports whether the parentheses that source starts with can hold a type.
func startsWithType(source []byte) bool {
	var tokens scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(source))
	tokens.Init(file, source, nil, 0)
	for depth := 0; ; {
		switch pos, kind, _ := tokens.Scan(); kind {
		case token.EOF:
			return bytes.HasPrefix(source, []byte("(struct"))
		case token.LPAREN:
			depth++
		case token.RPAREN:
			if depth--; depth == 0 {
				operand, err := parser.ParseExpr(string(source[:file.Offset(pos)+1]))
				return err != nil || canBeType(operand)
			}
		}
	}
}

func canBeType(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return canBeType(e.X)
	case *ast.SelectorExpr:
		_, qualified := e.X.(*ast.Ident)
		return qualified
	case *ast.IndexExpr:
		return canBeType(e.X) && canBeType(e.Index)
	case *ast.Ident, *ast.IndexListExpr, *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
		return true
	}
	return false
}
