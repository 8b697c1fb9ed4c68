package nominal

import (
	"slices"

	"tenon/internal/lang"
)

// MayBeDisplaced reports whether a file with syntax errors declares a name. They can move a
// declaration into another scope, so that not finding it there proves nothing.
func MayBeDisplaced(r lang.Resolver, name string) bool {
	return slices.ContainsFunc(r.Declaring(name), func(s lang.Symbol) bool { return s.Unit.Partial() })
}
