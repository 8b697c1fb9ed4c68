package rust

import (
	"tenon/internal/facts"
	"tenon/internal/lang"
)

// newRules leaves unknown whatever a file's own scopes do not bind.
func newRules(lang.Resolver) lang.Rules {
	return lang.Rules{
		Global: func(lang.Site, string, facts.Space) lang.Meaning { return lang.Meaning{} },
		Module: func(lang.Site) lang.Meaning { return lang.Meaning{} },
	}
}
