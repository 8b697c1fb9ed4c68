package rust_test

import (
	"strings"
	"testing"

	"tenon/internal/lang/langtest"
	"tenon/internal/lang/rust"
	"tenon/internal/languages"
	"tenon/internal/sandbox/sandboxtest"
)

func TestFixtures(t *testing.T) { langtest.Run(t, rust.Language) }

func TestUsesInDeepMacroArgumentsAreKept(t *testing.T) {
	for name, ends := range map[string][2]string{
		"brackets": {"(", ")"}, "blocks": {"{", "}"}, "calls": {"m!(", ")"}, "not Rust": {"[@ ", "]"}, "closures": {"f(|x| ", ")"},
	} {
		t.Run(name, func(t *testing.T) {
			source := []byte("fn f() { m!(" + strings.Repeat(ends[0], 300) + "needle()" + strings.Repeat(ends[1], 300) + ") }")
			file, err := languages.Extract(t.Context(), sandboxtest.Shared(), rust.Language, source)
			if err != nil {
				t.Fatal(err)
			}
			for _, e := range file.Exprs {
				if e.IsUse() && file.Names[e.Name] == "needle" {
					return
				}
			}
			t.Error("the use is lost")
		})
	}
}
