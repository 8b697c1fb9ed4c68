package javascript

import (
	"tenon/internal/facts"
	"tenon/internal/lang"
)

// newRules resolves names within a file; what comes from others is unknown.
func newRules(lang.Resolver) lang.Rules {
	return lang.Rules{
		Global: func(lang.Site, string, facts.Space) lang.Meaning { return lang.Meaning{} },
		Module: func(lang.Site) lang.Meaning { return lang.Meaning{} },
	}
}
