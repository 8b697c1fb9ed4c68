package ruby

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
	"tenon/internal/lazy"
	"tenon/internal/text"
)

var editing = lang.Editing{
	Unbraced: true,
	Naming: lang.Naming{
		Identifier: lazy.Regexp(`^(?:@@|\$)?[\pL_][\pL\p{Nd}_]*[?!]?$`),
		Reserved: `BEGIN END alias and begin break case class def defined? do else elsif end ensure false for if in module next nil not
			or redo rescue retry return self super then true undef unless until when while yield`,
		QuotesMembers: true,
		Guests:        []string{".erb", ".haml", ".slim", ".jbuilder", ".builder", ".liquid", ".mustache", ".rbs", ".rbi"},
		NamedInText:   namedInText, Fixed: fixedName, Lookalike: mayReplace, Companions: accessors, Clash: hiddenCall,
		Exposed: exposure,
	},
}

const (
	// hooks are the methods that Ruby calls itself.
	hooks = `initialize initialize_copy initialize_dup initialize_clone method_missing respond_to_missing? const_missing included extended
		prepended inherited method_added to_s to_str to_a to_ary to_h to_hash to_proc to_int inspect hash eql? coerce deconstruct
		deconstruct_keys marshal_dump marshal_load`
	// protocols are those that libraries call on whatever they are given.
	protocols = "call each new close read write message to_json as_json to_path to_io to_i to_f succ"

	coreClasses = `Array BasicObject Class Comparable Date DateTime Enumerable Exception FalseClass File Float Hash IO Integer Kernel Module
		NilClass Numeric Object Proc Range Regexp Set String Struct Symbol Time TrueClass`
	harmlessBases = "Comparable Enumerable Singleton StandardError RuntimeError ArgumentError Exception Object"
)

// namedInText finds a constant that a string spells out, and any name in code or a template.
func namedInText(s lang.Symbol, p lang.Passage) bool {
	if strings.HasSuffix(p.Node.Kind(), "_variable") {
		return false // @@size is code, and no use of size
	}
	isQualified := bytes.HasSuffix(p.Before, []byte("::")) || bytes.HasPrefix(p.After, []byte("::"))
	return s.Decl().Space == constants && (isQualified || scripting.IsQuoted(p, "::")) || s.Decl().Space&methods != 0 && scripting.IsQuoted(p, "") ||
		scripting.IsCalled(p) || scripting.IsInTemplate(p) || scripting.MayBeEvaluated(p, "eval class_eval module_eval instance_eval")
}

func fixedName(r lang.Resolver, s lang.Symbol, source []byte) (string, bool) {
	switch space := s.Decl().Space; {
	case space == locals:
		return fixedLocal(s, source), false
	case space == constants && !s.Parent().Exists() && lang.Among(s.Name(), coreClasses):
		return "it reopens a class of Ruby's own", true
	case isNamespace(s) && reopensLibrary(r, s):
		return "may reopen a library's class or module", false
	case space == constants:
		if isAutoloaded(r, s) {
			return "may be loaded by the name of its file", false
		}
		return constantLookup(r, s), false
	case space == ivars:
		return "", false
	case lang.Among(s.Name(), hooks):
		return "Ruby calls it by that name", true
	case lang.Among(s.Name(), protocols):
		return "may be called by a library under that name", false
	}
	if base := lang.OutsideAncestor(r, s, harmlessBases); base != "" && !s.Has(facts.Test) {
		return "may override, or be looked up by, " + base, false
	}
	for _, ancestor := range r.Ancestors(r.OwnerOf(s)) {
		if ancestor.Is(lang.Named) && !s.Has(facts.Test) && reopensLibrary(r, ancestor.Symbol) {
			return "may override, or be looked up by, " + ancestor.Symbol.Name(), false
		}
	}
	return cmp.Or(scripting.Composed(r, s.Name()), suffixLookup(r, s)), false
}

// reopensLibrary reports whether a class is one of Ruby's own, or lies in a module
// that is named like a library which its file requires.
func reopensLibrary(r lang.Resolver, class lang.Symbol) bool {
	if class.Listed() == nil {
		return false
	}
	outermost, _, _ := strings.Cut(class.Unit.Qualified(int(class.Decl().Symbol)), ".")
	return lang.Among(outermost, coreClasses) || slices.ContainsFunc(class.Unit.Imports, func(site facts.ImportSite) bool {
		library, _, _ := strings.Cut(strings.ReplaceAll(site.Specifier, "_", ""), "/")
		return strings.EqualFold(library, outermost) && r.Mean(lang.Symbol{Unit: class.Unit, ID: site.Decl}).Type.Is(lang.Outside)
	})
}

func fixedLocal(s lang.Symbol, source []byte) string {
	code := source
	if around := s.Unit.Around(s.Decl().At); around != facts.NoSymbol {
		code = source[s.Unit.Symbols[around].Range.Start:s.Unit.Symbols[around].Range.End]
	}
	switch isKey := bytes.HasPrefix(source[s.Decl().At:], []byte(s.Name()+":")); {
	case isKey && s.Kind() != facts.Parameter:
		return "is also a key"
	case s.Has(facts.ByName) && bytes.Contains(source, []byte("**")):
		return "may be filled from a hash"
	case text.HasWord(code, "binding") || text.HasWord(code, "eval"):
		return "may be read by name through a binding"
	}
	return ""
}

// isAutoloaded reports whether s is named like its file in a project that loads constants so.
func isAutoloaded(r lang.Resolver, s lang.Symbol) bool {
	file := strings.ReplaceAll(strings.TrimSuffix(path.Base(s.Unit.Path), ".rb"), "_", "")
	usesLoader := func(u *lang.Unit) bool {
		return slices.Contains(u.Names, "Zeitwerk") || slices.Contains(u.Names, "Rails")
	}
	return strings.EqualFold(file, s.Name()) && slices.ContainsFunc(append(r.Mentioning("Zeitwerk"), r.Mentioning("Rails")...), usesLoader)
}

// mayReplace reports whether one of two methods may override the other at run time: it is
// one object's own, or belongs to a class or module whose place in a lineage is not known.
func mayReplace(r lang.Resolver, s, other lang.Symbol) bool {
	b := &rules{Resolver: r}
	isAdrift := func(method lang.Symbol) bool {
		return method.Has(foreign) || !method.Has(facts.Static) && (b.isLoose(method.Parent()) || slices.Contains(b.lineage(sideOf(method)), nil))
	}
	return s.Decl().Space&other.Decl().Space&(methods|setters) != 0 && (isAdrift(s) || isAdrift(other))
}

// accessors ties a getter to its setter, and an attribute to its instance variable.
func accessors(r lang.Resolver, s lang.Symbol) (tied []lang.Symbol) {
	space := s.Decl().Space
	if s.Decl().Owner == 0 || s.Has(foreign) || space&constants != 0 {
		return nil
	}
	if space != ivars {
		space |= methods | setters
	}
	for _, body := range r.Same(s.Parent()) {
		tied = append(tied, scripting.Keep(body.Members(s.Name(), space), func(other lang.Symbol) bool { return other.Has(facts.Static) == s.Has(facts.Static) })...)
	}
	return tied
}

// hiddenCall returns the method around a local variable, if it calls a method by the
// name that the variable is to get.
func hiddenCall(_ lang.Resolver, s lang.Symbol, name string) lang.Symbol {
	if s.Decl().Space != locals {
		return lang.Symbol{}
	}
	for id := range s.Unit.Exprs {
		use := s.Unit.Site(facts.ExprID(id))
		isBare := use.X().Op() == facts.OpInstance || use.X().Op() == facts.OpSelf || use.X().Op() == facts.OpLiteral || use.X().Name() == inBlock
		if use.Op() == facts.OpMember && use.Name() == name && use.Expr().Space&methods != 0 && isBare && use.Enclosing() == s.Parent() {
			if s.Parent().Exists() {
				return s.Parent()
			}
			return s
		}
	}
	return lang.Symbol{}
}
