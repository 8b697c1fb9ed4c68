package golang

import (
	"bytes"
	"go/token"
	"path"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lazy"
)

// This file finds where a name is looked up or kept as data, so that a rename can say so.

var (
	// namingTag matches the tag of an encoding, with the key that it gives, if any.
	namingTag = lazy.Regexp(`\b(json|xml|yaml|toml|bson|msgpack|mapstructure|db|form):"([^",]*)`)
	// encoder matches the path of a package that takes keys from the names of fields.
	encoder = lazy.Regexp(`json|xml|yaml|toml|gob$|msgpack|mapstructure`)
	// inAction matches up to a selector within "{{ }}".
	inAction = lazy.Regexp(`\{\{[^{}]*\.$`)
)

func isPublic(s lang.Symbol) bool { return token.IsExported(s.Name()) }

// ownTags returns the matches of namingTag on the line of a field.
func ownTags(field lang.Symbol, source []byte) [][][]byte {
	line, _, _ := bytes.Cut(source[field.Decl().At:], []byte("\n"))
	return namingTag().FindAllSubmatch(line, -1)
}

// encodedAs returns an encoding that the tags of its struct are for, and in which a field has no key but its name.
func encodedAs(field lang.Symbol, source []byte) string {
	if field.Kind() != facts.Field || !isPublic(field) {
		return ""
	}
	own := ownTags(field, source)
	for _, sibling := range field.Parent().Children(facts.Field) {
		for _, tag := range ownTags(sibling, source) {
			if !slices.ContainsFunc(own, func(mine [][]byte) bool { return bytes.Equal(mine[1], tag[1]) && len(mine[2]) > 0 }) {
				return string(tag[1])
			}
		}
	}
	return ""
}

// linkerSetting returns a build file that sets the variable s with the linker's -X, or "".
func linkerSetting(r lang.Resolver, s lang.Symbol) string {
	if s.Kind() != facts.Variable || s.Decl().Scope != facts.FileScope {
		return ""
	}
	for _, file := range r.Paths() {
		if !isBuildFile().MatchString(path.Base(file)) {
			continue
		}
		for _, setting := range linkerFlag().FindAllSubmatch(r.Text(file), -1) {
			if string(setting[1]) == s.Name() {
				return file
			}
		}
	}
	return ""
}

var (
	isBuildFile = lazy.Regexp(`(?i)makefile|justfile|dockerfile|\.(?:mk|sh|ya?ml)$`)
	linkerFlag  = lazy.Regexp(`-X[ =]+\S*?\.(\w+)=`)
)

func exposure(r lang.Resolver, s lang.Symbol) string {
	if s.Kind() != facts.Field || !isPublic(s) || len(ownTags(s, r.Text(s.Unit.Path))) > 0 {
		return ""
	}
	for _, u := range r.Mentioning(s.Parent().Name()) {
		encodes := slices.ContainsFunc(u.Imports, func(i facts.ImportSite) bool { return encoder().MatchString(i.Specifier) })
		if encodes && (u == s.Unit || len(u.UsesOf(s.Parent().Name())) > 0) {
			return "is also a key if its struct is among what " + u.Path + " encodes or decodes"
		}
	}
	return ""
}

// namedInText reports whether a template selects an exported member, or reflection asks for it.
func namedInText(s lang.Symbol, p lang.Passage) bool {
	if !s.IsMember() || !isPublic(s) {
		return false
	}
	const reach = 200
	before := p.Before[max(0, len(p.Before)-reach):]
	return inAction().Match(before) || bytes.HasSuffix(before, []byte(`ByName("`))
}
