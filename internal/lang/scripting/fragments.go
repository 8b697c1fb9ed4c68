package scripting

import (
	"slices"
	"strings"
	"unicode"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// minFragment is the shortest text that is taken for any part of a name. A shorter
// one must be a word of it, as "on" is of onSave.
const minFragment = 3

// NoteFragment lets [Composed] find text that code joins to something else, and
// that starts the result or else ends it.
func NoteFragment(b *facts.Builder, text string, isStart bool) {
	switch {
	case len(text) < minFragment-1 || !IsWord(text):
	case isStart:
		b.Mention(text + "*")
	default:
		b.Mention("*" + text)
	}
}

// NoteInterpolated is NoteFragment for the ends of a string with code in it, whose
// text is in children of the given kind.
func NoteInterpolated(b *facts.Builder, n syntax.Node, textKind string) {
	if !n.Part(1).Exists() {
		return
	}
	if first := n.Part(0); first.Kind() == textKind {
		NoteFragment(b, first.Text(), true)
	}
	if last := n.LastChild().Previous(); last.Kind() == textKind {
		NoteFragment(b, last.Text(), false)
	}
}

// NoteFormat is NoteFragment for the ends of a pattern such as "on_%s".
func NoteFormat(b *facts.Builder, pattern string) {
	if start, end, ok := strings.Cut(pattern, "%s"); ok {
		NoteFragment(b, start, true)
		NoteFragment(b, end, false)
	}
}

// Composed says, as [lang.Naming.Fixed] does, where code may put a name together
// from its start or its end. It returns "" if none does.
func Composed(r lang.Resolver, name string) string {
	for _, fragment := range fragmentsOf(name) {
		if units := Noting(r, fragment); len(units) > 0 {
			return putTogether(units[0], fragment)
		}
	}
	return ""
}

func putTogether(u *lang.Unit, fragment string) string {
	return "may be the name that " + u.Path + " puts together as " + fragment
}

// fragmentsOf returns the starts and ends of a name, with "*" for the rest.
func fragmentsOf(name string) (fragments []string) {
	for i := 1; i < len(name); i++ {
		isSeam := name[i] == '_' || name[i-1] == '_' || unicode.IsUpper(rune(name[i]))
		for _, fragment := range []string{name[:i] + "*", "*" + name[i:]} {
			if len(fragment) > minFragment || len(fragment) == minFragment && isSeam {
				fragments = append(fragments, fragment)
			}
		}
	}
	return fragments
}

// Noting returns the files that gave [facts.Builder.Mention] a note.
func Noting(r lang.Resolver, note string) []*lang.Unit {
	return slices.DeleteFunc(slices.Clone(r.Mentioning(note)), func(u *lang.Unit) bool { return !slices.Contains(u.Names, note) })
}
