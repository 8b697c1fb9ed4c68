package lang

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

// Editing is what refactorings need to know of a language. Any part may be left out.
type Editing struct {
	Naming   Naming
	Patterns Patterns
	// Unbraced reports that no body has braces of its own, so that one which starts
	// and ends with them is a value.
	Unbraced bool
	// CountsOn reports whether the value of next, which follows s in the outline, depends on s being there.
	CountsOn func(s, next *facts.Symbol, source []byte) bool
	// Importing is nil where imports cannot be added or dropped.
	Importing *Importing
	// Relocating is nil where symbols cannot be moved to other files. It needs Importing.
	Relocating *Relocating
	// ListTokens is set where a comma parts the items in all brackets, and none may follow
	// the last. It returns the tokens other than comments, so that edits can mend the commas.
	ListTokens func(source []byte) []facts.Span
	// Lists is set where only some brackets hold items that must be parted.
	Lists *Lists
	// Indented reports that indentation alone says which key holds which, and that "#" starts a comment.
	Indented bool
	// TextBlocks, if set, returns in order the values that nothing closes, and that the lines after them can alter.
	TextBlocks func(root syntax.Node) []TextBlock
	// Follow, if set, returns a function that respells the imports of one file so
	// that they lead to the same code once files have moved.
	Follow func(m Relocation) func(u *Unit, source []byte) []text.Splice
}

// TextBlock is a value such as YAML's block scalar.
type TextBlock struct {
	// Text runs from its header to the last that is not white space.
	Text facts.Span
	// Tail holds the blank lines after that which are part of the value.
	Tail []byte
}

// Lists describes the brackets of a data format in which an inserted item needs a separator.
type Lists struct {
	// Kinds are their kinds of node, with spaces between them. In those of Lined, a line end parts items too.
	Kinds, Lined string
	Separator    byte
	// OneLine is the opening bracket, if any, of those that may not span lines.
	OneLine byte
	// Tokens returns those of new text, other than comments.
	Tokens func(source []byte) []facts.Span
}

// Naming is what a rename must respect.
type Naming struct {
	// Identifier matches a whole name. The default is letters, digits and "_".
	Identifier func() *regexp.Regexp
	// Reserved lists the words that are no names, with spaces between them.
	Reserved string
	// FreeMembers reports that a member may be called by a reserved word.
	FreeMembers bool
	// QuotesMembers reports that code can name a member by a string.
	QuotesMembers bool
	// NamedInText reports whether a string, or the text of a template, may run or look up s.
	// It is asked about locals only with LocalsInText.
	NamedInText  func(s Symbol, p Passage) bool
	LocalsInText bool
	// Reflective reports whether libraries can reach a member by its name, so that a rename notes one which no code reads.
	Reflective func(member Symbol) bool
	// Destructor starts the name of a destructor, before that of its class.
	Destructor string
	// Guests are the extensions of files whose code can use this language's names,
	// but is not resolved with it: they are not parsed, or belong to another family.
	// In one that is of the family, only the GuestSpellings are not resolved.
	Guests []string
	// GuestSpellings returns the other names under which such files can use s, and
	// Spellings those under which the family's own can. A rename changes neither.
	GuestSpellings, Spellings func(s Symbol) []string

	// Shorthand returns the insertion, starting with key, that spells out the member
	// which the name at an offset stands for as well as for a variable.
	Shorthand func(source []byte, at int, key string) (text.Splice, bool)
	// Pinned says, as a clause, why the name at an offset cannot be changed where it stands, or returns "".
	Pinned func(source []byte, at int) string
	// Barred says, as a clause, why s could not be named at an offset of u if it had another name, or returns "".
	Barred func(s Symbol, name string, u *Unit, at uint32) string
	// Fixed says, as a clause, why s must keep its name or, unless sure, may have to.
	Fixed func(r Resolver, s Symbol, source []byte) (why string, sure bool)
	// Exposed says, as a clause, how the name of s can become data at run time, or returns "". A rename notes it.
	Exposed func(r Resolver, s Symbol) string
	// Guessed reports whether a use is a string that was only taken for one kind of name, and may be any other.
	Guessed func(use Site) bool
	// Companions returns what must share the name of s without being the same thing.
	Companions func(r Resolver, s Symbol) []Symbol
	// Lookalike reports whether the owners of two members of one name may stand in
	// for each other, although nothing declares that they do.
	Lookalike func(r Resolver, s, other Symbol) bool
	// Clash returns a declaration outside the scope of s that forbids it a name.
	Clash func(r Resolver, s Symbol, name string) Symbol
	// Paths returns the files and folders that are named after s.
	Paths func(r Resolver, s Symbol, name string) []PathChange
}

// Passage is a name in a parsed file that is neither code nor in a comment.
type Passage struct {
	// Node is the smallest that holds the name.
	Node syntax.Node
	// Before and After are all of the file on either side.
	Before, After []byte
	Path          string
}

// Root returns the node of the whole file.
func (p Passage) Root() syntax.Node {
	root := p.Node
	for root.Parent().Exists() {
		root = root.Parent()
	}
	return root
}

// PathChange is a file or folder, and where it would be under another name.
type PathChange struct{ From, To string }

var plainIdentifier = lazy.Regexp(`^[\pL_][\pL\p{Nd}_]*$`)

// IsName reports whether name has the form of one, be it reserved or not.
func (n *Naming) IsName(name string) bool {
	form := n.Identifier
	if form == nil {
		form = plainIdentifier
	}
	return form().MatchString(name)
}

// IsGuest reports whether a file has one of the extensions in Guests.
func (n *Naming) IsGuest(file string) bool { return slices.Contains(n.Guests, path.Ext(file)) }

// ForGuests returns the names under which guests can use s, its own first.
func (n *Naming) ForGuests(s Symbol) []string {
	if n.GuestSpellings == nil {
		return []string{s.Name()}
	}
	return append([]string{s.Name()}, n.GuestSpellings(s)...)
}

// OtherSpellings returns what Spellings does, if that is set.
func (n *Naming) OtherSpellings(s Symbol) []string {
	if n.Spellings == nil {
		return nil
	}
	return n.Spellings(s)
}

// NotPrivate reports whether code outside its type can name a member.
func NotPrivate(member Symbol) bool { return !member.Has(facts.Private) }

// Among reports whether word is one of words, which have spaces between them.
func Among(word, words string) bool { return slices.Contains(strings.Fields(words), word) }

// SetOf returns the set of words, which have spaces between them.
func SetOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// OutsideAncestor returns the name of a supertype of a member's owner whose members
// are not known, other than those that are harmless. It returns "" if there is none.
func OutsideAncestor(r Resolver, member Symbol, harmless string) string {
	owner := r.OwnerOf(member)
	if !owner.Is(Named) {
		return ""
	}
	for _, ancestor := range r.Ancestors(owner)[1:] {
		name := "a base that is not known"
		switch {
		case ancestor.Is(Named) && !ancestor.Symbol.Unit.Prelude:
			continue
		case ancestor.Is(Named):
			name = ancestor.Symbol.Name()
		case ancestor.Is(Outside) && ancestor.Name != "":
			name = ancestor.Name[strings.LastIndexAny(ancestor.Name, ".:/")+1:]
		}
		if !Among(name, harmless) {
			return name
		}
	}
	return ""
}

// Covers reports whether the type owner has a member for each that wanted requires.
func Covers(r Resolver, owner, wanted Symbol) bool {
	for _, id := range wanted.Unit.Children(wanted.ID) {
		member := Symbol{wanted.Unit, id}
		isRequired := member.IsMember() && !member.Has(facts.Optional|facts.Static|facts.Implied) && member.Kind() != facts.Constructor
		if isRequired && !r.Member(Site{Unit: owner.Unit}, NamedType(owner), member.Name(), member.Decl().Space).Found() {
			return false
		}
	}
	return true
}

// Patterns says how code with holes is parsed and compared.
type Patterns struct {
	// Contexts are sources in which "%" stands for a pattern. The first that parses is taken.
	Contexts []string
	// Alike groups the node kinds that differ only in where the code stands.
	Alike [][]string
	// Lists are the kinds that hold several things without brackets around them.
	Lists []string
	// Indented is the kind of a block that only indentation bounds.
	Indented string
	// Parentheses reports that they group an expression and do nothing else.
	Parentheses bool
	// Ungrouped reports whether an expression needs parentheses where it stands, although the grammar takes it without.
	Ungrouped func(n syntax.Node) bool
	// Tokens is the kind that holds code which the grammar leaves unparsed. Unfold
	// returns a copy of source, of the same length, in which it is parsed.
	Tokens string
	Unfold func(source []byte) []byte
}

// Relocation is a move of files.
type Relocation struct {
	Before Resolver
	After  Workspace
	// To returns the path that a file has afterwards.
	To func(path string) string
	// Flag reports text, left as it is, that may name a moved file.
	Flag func(u *Unit, offset int)
}
