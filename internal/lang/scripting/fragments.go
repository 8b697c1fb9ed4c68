package scripting

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// minFragment is the shortest text that is taken for part of a name.
const minFragment = 3

// NoteFragment lets [Composed] find text that code joins to something else, and
// that starts the result or else ends it.
func NoteFragment(b *facts.Builder, text string, isStart bool) {
	switch {
	case len(text) < minFragment || !IsWord(text):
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

// Composed says, as [lang.Naming.Fixed] does, where code may put a name together
// from its start or its end. It returns "" if none does.
func Composed(r lang.Resolver, name string) string {
	for i := 1; i < len(name); i++ {
		for _, fragment := range []string{name[:i] + "*", "*" + name[i:]} {
			if len(fragment) <= minFragment {
				continue
			}
			for _, u := range r.Mentioning(fragment) {
				if slices.Contains(u.Names, fragment) {
					return "may be the name that " + u.Path + " puts together as " + fragment
				}
			}
		}
	}
	return ""
}
