package internal_test

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the product's packages from the top. A package may import only
// those after it. A folder inside a package counts as that package, except that
// the languages stand above lang.
var layers = slices.Concat(
	[]string{"cli", "doctor", "clients", "mcpserver", "web", "loopback"},
	[]string{"classic", "tools"},
	[]string{"task", "worktree"},
	[]string{"audit", "refactor", "edit", "check", "memory", "traces", "feedback"},
	[]string{"overview", "read", "search", "graph"},
	[]string{"target", "resolve", "index"},
	[]string{"languages", "lang/*", "lang"},
	[]string{"sandbox", "facts", "syntax"},
	[]string{"caches", "journal", "project", "git", "process", "workspace", "store", "config", "secret", "text", "lazy", "failure"},
)

// keepers names the only package that may import a library.
var keepers = map[string]string{
	"github.com/modelcontextprotocol/go-sdk": "mcpserver",
	"github.com/spf13/":                      "cli",
	"github.com/tetratelabs/wazero":          "sandbox",
	"github.com/ncruces/go-sqlite3":          "store",
	"pgregory.net/rapid":                     "tests",
	"testing":                                "tests",
}

// isSupport reports whether a package serves only tests and development.
func isSupport(pkg string) bool {
	return strings.HasPrefix(pkg, "dev/") || strings.HasSuffix(pkg, "test")
}

func layerOf(pkg string) string {
	top, _, nested := strings.Cut(pkg, "/")
	if top == "lang" && nested {
		return "lang/*"
	}
	return top
}

// breach says why the product package pkg may not import a path, or returns "".
func breach(pkg, imported string) string {
	for library, keeper := range keepers {
		if strings.HasPrefix(imported, library) && layerOf(pkg) != keeper {
			return "only " + keeper + " may"
		}
	}
	other, ours := strings.CutPrefix(imported, "tenon/internal/")
	switch {
	case !ours:
		return ""
	case isSupport(other):
		return "that is for tests and development"
	case slices.Index(layers, layerOf(other)) < slices.Index(layers, layerOf(pkg)):
		return fmt.Sprintf("%s stands above %s", layerOf(other), layerOf(pkg))
	}
	return ""
}

func TestPackagesImportOnlyDownwards(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == "testdata" {
			return fs.SkipDir
		}
		pkg := path.Dir(filepath.ToSlash(file))
		if !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") || isSupport(pkg) {
			return nil
		}
		if !slices.Contains(layers, layerOf(pkg)) {
			t.Errorf("%s: the package has no place in the layers", file)
			return nil
		}
		source, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range source.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			checked++
			if reason := breach(pkg, imported); reason != "" {
				t.Errorf("%s imports %s, but %s", file, imported, reason)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}

func TestBreachesAreRecognised(t *testing.T) {
	for _, c := range [][2]string{
		{"text", "tenon/internal/index"},
		{"index/scan", "tenon/internal/resolve"},
		{"lang", "tenon/internal/lang/golang"},
		{"cli", "tenon/internal/tools/toolstest"},
		{"cli", "tenon/internal/dev/tree"},
		{"tools", "github.com/modelcontextprotocol/go-sdk/mcp"},
	} {
		if breach(c[0], c[1]) == "" {
			t.Errorf("%s may import %s", c[0], c[1])
		}
	}
}
