package ruby

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
	"tenon/internal/syntax"
)

// A file notes where it looks a name up that is worked out at run time, so that a rename can say so.
// The notes start with these. After a send comes what ends the name: "=", "?", "!" or nothing.
const (
	sendsToSelf  = "self.*"
	sendsToOther = "other.*"
	// constantsOf is followed by the name of a class or module.
	constantsOf = "::* of "
	// nameOf is followed by that of a class which works something out from its own name.
	nameOf = "name of "
)

// plainText returns that of a string without code in it, or else "".
func plainText(n syntax.Node) string {
	if n.Kind() != "string" || n.Part(0).Kind() != "string_content" || n.Part(1).Exists() {
		return ""
	}
	return n.Part(0).Text()
}

func (x *extractor) noteLookup(object syntax.Node, word string, args []syntax.Node) {
	if x.isOwnName(object) {
		x.Mention(nameOf + x.class.Name)
	}
	var name syntax.Node
	if len(args) > 0 {
		name = args[0]
	}
	if written, _ := quotedName(name); !written.Empty() {
		return
	}
	isSelf := !object.Exists() || object.Kind() == "self" || object.Is("self.class")
	switch {
	case word == "const_get" || word == "constants":
		if isSelf && x.class != nil {
			x.Mention(constantsOf + x.class.Name)
		} else if isConstant(object) {
			x.Mention(constantsOf + object.Text()[strings.LastIndexByte(object.Text(), ':')+1:])
		}
	case !name.Exists() || !namesMethod()[word]:
	case isSelf:
		x.Mention(sendsToSelf + markAtEnd(name))
	default:
		x.Mention(sendsToOther + markAtEnd(name))
	}
}

// isOwnName reports whether n gives the name of the class around it.
func (x *extractor) isOwnName(n syntax.Node) bool {
	if x.class == nil || x.method == nil {
		return false
	}
	if x.method.Flags.Has(facts.Static) {
		return n.Is("self.name") || n.Is("name") && x.locals.find(n.Bytes()) == nil
	}
	return n.Is("self.class.name") || n.Is("self.class.to_s")
}

// markAtEnd returns the "=" of "#{key}=" or key + "=", and likewise "?" and "!".
func markAtEnd(name syntax.Node) string {
	text := strings.TrimRight(strings.TrimSuffix(name.Text(), ".to_sym"), `)"'`)
	if last := len(text) - 1; last > 0 && strings.Contains("=?!", text[last:]) && strings.Contains(`}"'`, text[last-1:last]) {
		return text[last:]
	}
	return ""
}

// sender returns a file that may send a name with a mark at its end to what has the method s, or "".
func sender(r lang.Resolver, s lang.Symbol, mark string) string {
	units := scripting.Noting(r, sendsToSelf+mark)
	if len(units) == 0 || !s.Parent().Exists() {
		return ""
	}
	kin := slices.Concat(r.Same(s.Parent()), scripting.Descendants(r, s.Parent()))
	for _, ancestor := range r.Ancestors(r.OwnerOf(s)) {
		if ancestor.Is(lang.Named) {
			kin = append(kin, r.Same(ancestor.Symbol)...)
		}
	}
	for _, class := range kin {
		if slices.Contains(units, class.Unit) {
			return class.Unit.Path
		}
	}
	return ""
}

// suffixLookup says, as [lang.Naming.Fixed] does, where s may be called as send("#{key}=") and the like do.
func suffixLookup(r lang.Resolver, s lang.Symbol) string {
	mark := s.Name()[len(strings.TrimRight(s.Name(), "?!")):]
	if s.Decl().Space&setters != 0 {
		mark = "="
	}
	if mark == "" {
		return ""
	}
	file := sender(r, s, mark)
	if others := scripting.Noting(r, sendsToOther+mark); file == "" && len(others) > 0 {
		file = others[0].Path
	}
	if file == "" {
		return ""
	}
	return "may be the name that " + file + " puts together as *" + mark
}

// constantLookup does so for a constant that may be found, or put to use, by its name.
func constantLookup(r lang.Resolver, s lang.Symbol) string {
	if s.Listed() == nil {
		return ""
	}
	if path := strings.Split(s.Unit.Qualified(int(s.Decl().Symbol)), "."); len(path) > 1 {
		owner := path[len(path)-2]
		if units := scripting.Noting(r, constantsOf+owner); len(units) > 0 {
			return "may be among the constants of " + owner + " that " + units[0].Path + " looks up"
		}
	}
	if !isNamespace(s) {
		return ""
	}
	for _, class := range r.Ancestors(lang.NamedType(s)) {
		if class.Is(lang.Named) && slices.Contains(class.Symbol.Unit.Names, nameOf+class.Symbol.Name()) {
			return "may matter to what " + class.Symbol.Name() + " works out from the name of its class"
		}
	}
	return scripting.Composed(r, s.Name())
}

func exposure(r lang.Resolver, s lang.Symbol) string {
	if isNamespace(s) {
		return "also shows in name, inspect and error messages"
	}
	if s.Decl().Space&methods != 0 && !s.Has(facts.Test) {
		if file := sender(r, s, ""); file != "" {
			return "may be one of those that " + file + " sends at run time"
		}
	}
	return ""
}
