package cfamily

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// withArguments adds, to what a called name means, the functions in the
// namespaces of the arguments' types.
func (c *rules) withArguments(site lang.Site, name string, m lang.Meaning) lang.Meaning {
	if len(c.namesakes(name).homes) == 0 || !isCPP(site.Unit) || site.Op() != facts.OpName || site.Call().Op() != facts.OpCall ||
		slices.ContainsFunc(m.Symbols, func(s lang.Symbol) bool { return s.Kind() != facts.Function || s.IsMember() }) {
		return m
	}
	sure, doubtful := c.associatedFunctions(site, name, m)
	switch {
	case len(sure) > 0 && m.Sure:
		return c.meaning(site, append(sure, m.Symbols...))
	case len(sure) > 0:
		return c.meaning(site, sure)
	case len(doubtful) > 0:
		return c.meaning(site, doubtful).Doubted()
	}
	return m
}

// associatedFunctions returns those that the arguments add to m, and those that they may add once a template is instantiated.
func (c *rules) associatedFunctions(site lang.Site, name string, m lang.Meaning) (sure, doubtful []lang.Symbol) {
	var associated []string
	dependent := false
	for _, arg := range site.Call().Args() {
		t := c.value(arg)
		dependent = dependent || isDependent(t)
		associated = c.appendAssociated(associated, t, 0)
	}
	n := c.namesakes(name)
	for _, home := range n.homes {
		for _, s := range n.byHome[home] {
			switch {
			case s.Kind() != facts.Function || s.Decl().Space == unnamed || m.Sure && slices.Contains(m.Symbols, s):
			case slices.Contains(associated, home) && len(c.visible(site, []lang.Symbol{s})) > 0:
				sure = append(sure, s)
			case dependent && len(m.Symbols) == 0 && c.together(site.Unit, s.Unit):
				doubtful = append(doubtful, s)
			}
		}
	}
	return sure, doubtful
}

func (c *rules) appendAssociated(paths []string, t *lang.Type, depth int) []string {
	if t == nil || depth > 2 {
		return paths
	}
	if t.Is(lang.Named) {
		for _, ancestor := range c.Ancestors(t) {
			if ancestor.Is(lang.Named) && !ancestor.IsParameter() {
				paths = append(paths, c.namespaceOf(ancestor.Symbol))
			}
		}
	}
	for _, arg := range t.Args {
		paths = c.appendAssociated(paths, arg, depth+1)
	}
	return paths
}
