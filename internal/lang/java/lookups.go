package java

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lazy"
)

// This file finds where a name is looked up or kept as data, so that a rename can say so.

const (
	// generators are Lombok's annotations that make methods from the names of fields.
	generators = "Data Value Getter Setter With Builder SuperBuilder"
	// mappers are the annotations of a class whose fields are stored or read under their names.
	mappers = "Entity Embeddable MappedSuperclass Document ConfigurationProperties XmlRootElement"
)

// annotatedWith returns the first annotation of s that is among names, or "".
func annotatedWith(s lang.Symbol, names string) string {
	if !s.Exists() {
		return ""
	}
	for _, mark := range s.Unit.Sites(s.Decl().Marks) {
		for ; mark.ID != 0; mark = mark.X() {
			if lang.Among(mark.Name(), names) {
				return mark.Name()
			}
		}
	}
	return ""
}

// unnamedBinding matches up to a parameter that a framework fills by its name, since the annotation gives none.
var unnamedBinding = lazy.Regexp(`@(PathVariable|RequestParam|RequestHeader|RequestPart|CookieValue)(?:\(\s*(?:(?:required|defaultValue)\s*=\s*(?:\w+|"[^"]*")\s*,?\s*)*\))?\s+(?:@\w+\s+)*[\w.<>\[\]? ]+\s$`)

// lookedUp says, as [lang.Naming.Fixed] does, where a framework reaches s by its name.
func lookedUp(r lang.Resolver, s lang.Symbol, source []byte) string {
	if s.Kind() == facts.Parameter {
		const reach = 200
		at := int(s.Decl().At)
		if match := unnamedBinding().FindSubmatch(source[max(0, at-reach):at]); match != nil {
			return "is the name that @" + string(match[1]) + " binds"
		}
	}
	if s.Kind() != facts.Field || s.Has(facts.Static) {
		return ""
	}
	if mapper := annotatedWith(s.Parent(), mappers); mapper != "" {
		return "may be the name that @" + mapper + " maps, or that queries use"
	}
	if annotatedWith(s, generators) == "" && annotatedWith(s.Parent(), generators) == "" || !bytes.Contains(source, []byte("lombok")) {
		return ""
	}
	capitalised := strings.ToUpper(s.Name()[:1]) + s.Name()[1:]
	for _, method := range []string{"get" + capitalised, "is" + capitalised, "set" + capitalised, "with" + capitalised} {
		units := r.Mentioning(method)
		if i := slices.IndexFunc(units, func(u *lang.Unit) bool { return len(u.UsesOf(method)) > 0 }); i >= 0 {
			return "Lombok may make " + method + " of it, which " + units[i].Path + " uses"
		}
	}
	if annotatedWith(s.Parent(), "Builder SuperBuilder") != "" {
		return "Lombok makes a method of the builder of it"
	}
	return ""
}

func exposure(_ lang.Resolver, s lang.Symbol) string {
	switch {
	case s.Kind() == facts.Variant:
		return "is also what name() and valueOf use"
	case s.Kind() == facts.Field && s.Decl().Space&facts.Functions != 0:
		return "is also a key where its record is printed or serialised"
	case s.Has(facts.Exported) && len(propertyNames(s)) > 0:
		return "also gives the property " + propertyNames(s)[0] + " to serialisers and templates"
	}
	return ""
}

// asksByName matches up to a string that reflection, or a test's annotation, takes for a member or a class.
var asksByName = lazy.Regexp(`\b(?:get(?:Declared)?(?:Field|Method)|[sg]etField|newUpdater|find(?:VarHandle|Virtual|Static|Getter|Setter)|valueOf|` +
	`PropertyDescriptor|forName|loadClass|MethodSource|FieldSource)\([^;()]*"(?:[\w.$]*[.$#])?$`)

func namedInText(s lang.Symbol, p lang.Passage) bool {
	const reach = 200
	return s.Listed() != nil && (bytes.HasPrefix(p.After, []byte(`"`)) || bytes.HasPrefix(p.After, []byte("$"))) &&
		asksByName().Match(p.Before[max(0, len(p.Before)-reach):])
}
