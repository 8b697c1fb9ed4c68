package javascript

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/text"
)

// pathArgument finds the specifiers that are no imports, up to their opening quote.
var pathArgument = lazy.Regexp(`(?:\b(?:jest|vi)\.(?:mock|doMock|unmock|requireActual|importActual)(?:<[^()]*>)?\(\s*|\brequire\.resolve\(\s*|///\s*<reference\s+path=)['"]`)

// ownURL finds a path that is relative to the module, as its first group.
var ownURL = lazy.Regexp(`\bnew URL\(\s*['"](\.[^'"]*)['"]\s*,\s*import\.meta\.url`)

func followMoves(m lang.Relocation) func(*lang.Unit, []byte) []text.Splice {
	before, after := newProjects(m.Before), newProjects(m.After)
	return func(u *lang.Unit, source []byte) (splices []text.Splice) {
		from := m.To(u.Path)
		for _, start := range specifierStarts(u, source) {
			length := bytes.IndexAny(source[start:], string(source[start-1])+"?\n")
			specifier := string(source[start : start+max(0, length)])
			if u.Language.Embeds != nil && !slices.Contains(u.Names, specifier) && slices.Contains(u.Names, "./"+specifier) {
				specifier = "./" + specifier // the "src" of a script element
			}
			file, _ := before.resolve(u.Path, specifier)
			respelled := specifier
			if file != "" {
				respelled = respell(after, specifier, from, file, m.To(file))
			} else if asset := path.Join(path.Dir(u.Path), specifier); isRelative(specifier) && (m.To(asset) != asset || path.Dir(from) != path.Dir(u.Path)) {
				respelled = relativeTo(from, m.To(asset))
			}
			if respelled != specifier {
				splices = append(splices, text.Splice{Start: start, End: start + length, Text: respelled})
			}
		}
		return splices
	}
}

// specifierStarts returns the offsets just inside the quotes of all specifiers.
func specifierStarts(u *lang.Unit, source []byte) (starts []int) {
	for id := range u.Exprs {
		site := u.Site(facts.ExprID(id))
		at := int(site.Expr().At)
		if site.Op() != facts.OpModule || at >= len(source) || !strings.ContainsRune("'\"`", rune(source[at])) {
			continue
		}
		if written := source[at+1:]; bytes.HasPrefix(written, []byte(site.Name())) || bytes.HasPrefix(written, []byte(strings.TrimPrefix(site.Name(), "./"))) {
			starts = append(starts, at+1)
		}
	}
	for _, match := range pathArgument().FindAllIndex(source, -1) {
		starts = append(starts, match[1])
	}
	for _, match := range ownURL().FindAllSubmatchIndex(source, -1) {
		starts = append(starts, match[2])
	}
	slices.Sort(starts)
	return slices.Compact(starts)
}

func relativeTo(from, file string) string {
	relative, _ := filepath.Rel(filepath.FromSlash(path.Dir(from)), filepath.FromSlash(file)) // both start at the root
	if relative = filepath.ToSlash(relative); isRelative(relative) {
		return relative
	}
	return "./" + relative
}

func withoutExtension(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), ".d")
}

// runtimeExtensions give what a TypeScript file is called once it is compiled.
var runtimeExtensions = map[string]string{".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}

// spellingsOf returns paths that may stand for file, those in the style of a specifier for old first.
func spellingsOf(file, specifier, old string) []string {
	stem, compiled := withoutExtension(file), file
	if extension, ok := runtimeExtensions[path.Ext(file)]; ok {
		compiled = stem + extension
	}
	switch written := path.Ext(specifier); {
	case written != "" && written == path.Ext(old):
		return []string{file}
	case written != "" && sources[written] != nil:
		return []string{compiled, file}
	case path.Base(stem) == "index" && path.Base(specifier) != "index":
		return []string{path.Dir(stem), stem, file}
	}
	return []string{stem, compiled, file}
}

// respell returns a specifier by which the file from reaches file, which was at old.
// It keeps an alias where it can. One that names a package, not a path, stays.
func respell(after *projects, specifier, from, old, file string) string {
	leads := func(candidate string) bool {
		found, _ := after.resolve(from, candidate)
		return found == file || found != "" && after.twin(found) == file
	}
	if leads(specifier) {
		return specifier
	}
	var aliased, relative []string
	isPath := isRelative(specifier)
	for _, spelling := range spellingsOf(file, specifier, old) {
		relative = append(relative, relativeTo(from, spelling))
		for _, oldSpelling := range append(spellingsOf(old, specifier, old), withoutExtension(old)) {
			// The alias is what is left when the path that both end in is taken away.
			for alias, folder := specifier, oldSpelling; !isRelative(specifier) && alias != "." && folder != "." && path.Base(alias) == path.Base(folder); {
				alias, folder, isPath = path.Dir(alias), path.Dir(folder), true
				if rest, ok := strings.CutPrefix(spelling, strings.TrimPrefix(folder+"/", "./")); ok {
					aliased = append(aliased, path.Join(alias, rest))
				}
			}
		}
	}
	if candidates := append(aliased, relative...); isPath {
		if i := slices.IndexFunc(candidates, leads); i >= 0 {
			return candidates[i]
		}
	}
	return specifier
}
