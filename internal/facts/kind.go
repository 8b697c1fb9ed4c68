package facts

// Kind says what a declaration is. Its String is part of the tools' replies.
type Kind uint8

// The kinds that an outline can list, then those that only bind a name.
const (
	Function Kind = iota + 1
	Method
	Constructor
	Macro
	Class
	Struct
	Union
	Interface
	Trait
	Enum
	Type  // a new type over another; Decl.Type is the underlying one
	Alias // another name for Decl.Type
	Impl  // a block that adds members to Decl.Owner; not part of qualified names
	Module
	Namespace
	Field
	Property // an accessor that is read like a field; Decl.Type is what it yields
	Variant  // a member of an enum
	Constant
	Variable
	Resource // something that a deployment creates
	Table
	View
	Index
	Trigger
	Stage // of an image's build
	Key
	Section
	Element
	Rule
	Instruction

	Parameter
	TypeParameter
	// Import is another name for Decl.Value: its uses are uses of what that means.
	Import
	// Refinement gives a name that is declared elsewhere a new type from
	// Decl.Visible on, as an assignment or a type test does.
	Refinement

	kindCount
)

var kindNames = [kindCount]string{
	Function: "function", Method: "method", Constructor: "constructor", Macro: "macro",
	Class: "class", Struct: "struct", Union: "union", Interface: "interface", Trait: "trait",
	Enum: "enum", Type: "type", Alias: "alias", Impl: "impl", Module: "module", Namespace: "namespace",
	Field: "field", Property: "property", Variant: "variant", Constant: "constant", Variable: "variable",
	Resource: "resource", Table: "table", View: "view", Index: "index", Trigger: "trigger", Stage: "stage",
	Key: "key", Section: "section", Element: "element", Rule: "rule", Instruction: "instruction",
	Parameter: "parameter", TypeParameter: "type_parameter", Import: "import", Refinement: "refinement",
}

func (k Kind) String() string { return kindNames[k] }

// ListedKinds returns the names of the kinds that an outline can hold.
func ListedKinds() []string { return kindNames[Function:Parameter:Parameter] }

// IsCallable reports whether k has parameters and a result.
func (k Kind) IsCallable() bool { return Function <= k && k <= Macro }

// IsType reports whether k names a type.
func (k Kind) IsType() bool { return Class <= k && k <= Alias || k == TypeParameter }

// IsContainer reports whether k only groups other declarations under a name.
func (k Kind) IsContainer() bool { return k == Module || k == Namespace }

// IsData reports whether k is a listed kind that holds a value.
func (k Kind) IsData() bool { return Field <= k && k <= Variable }

// IsPart reports whether k only names a part of its file, as a key or a heading does.
func (k Kind) IsPart() bool { return Key <= k && k <= Instruction }

// Flags qualify a declaration.
type Flags uint32

// The flags of a declaration.
const (
	Exported Flags = 1 << iota // usable from outside its module or package
	Private                    // not usable from outside its type or file, so never overridden
	Static                     // a member that takes no receiver
	Abstract                   // a member that others must implement
	Forward                    // a prototype or overload signature; the body stands elsewhere
	Async
	Test     // run by a test runner
	Local    // declared inside a function; the Builder sets it
	Receiver // the parameter that a method call fills with its receiver
	Optional // a parameter that may be left out
	Variadic // a parameter that takes the rest; Decl.Type is the type of each
	ByName   // a parameter that no positional argument fills
	Embedded // a field whose members are promoted
	Implied  // its name is not written at Decl.At; the Builder sets it

	// FirstOwnFlag and the bits above it mean what each language says.
	FirstOwnFlag Flags = 1 << 16
)

// Has reports whether any of the given flags is set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }

// Space is a set of name spaces. A use sees a declaration only if their spaces
// meet; the zero Space meets every other.
type Space uint8

// The name spaces. A language uses those that it keeps apart.
const (
	Values Space = 1 << iota
	Types
	Functions
	Macros
	Tags
	Modules
)

// Meets reports whether s and other share a name space.
func (s Space) Meets(other Space) bool { return s == 0 || other == 0 || s&other != 0 }

// Role says how a name is used. Its String is part of the tools' replies.
type Role uint8

// The roles. The Builder turns a callee's role into AsCall.
const (
	// Hidden names are not written in the source: they resolve, but are no uses.
	Hidden Role = iota
	AsValue
	AsCall
	AsType
	AsImport
	AsWrite
	AsBase // extended, implemented or embedded

	roleCount
)

var roleNames = [roleCount]string{"hidden", "value", "call", "type", "import", "write", "extends"}

func (r Role) String() string { return roleNames[r] }
