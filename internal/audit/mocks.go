package audit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// mock is a call that replaces a member of a module or class of the workspace.
type mock struct {
	call *code.Call
	name string
	// home is the file of the module or class, and real the member, if it is known.
	home *index.File
	real lang.Symbol
	// closed says that the owner has only the members that its file spells out.
	closed bool
	// recorder is the owner's name if that is itself a mock, whose methods are all known.
	recorder string
	// given is the argument that may hold the replacement.
	given syntax.Node
	// key names the member, if the call replaces a whole module.
	key syntax.Node
}

func (s *source) mockAt(c *code.Call) mock {
	v := s.view()
	if v.Is("mock_path", c) || v.Is("mock_member", c) {
		if dotted, ok := v.Literal(c.Arg(0)); ok {
			return s.mockByPath(c, dotted)
		}
	}
	if at, ok := v.In("mock_expectation", c); ok {
		return s.expectationAt(c, at)
	}
	if name, ok := v.Literal(c.Arg(1)); ok && v.Is("mock_member", c) {
		return s.mockOfMember(c, name)
	}
	if v.Lists("mock_result", c.Name) || v.Lists("mock_promise", c.Name) || v.Lists("mock_replacement", c.Name) {
		return s.mockedInPlace(c)
	}
	return mock{}
}

// mockedInPlace understands a call that sets up a function whose whole module is mocked, under the function's own name.
func (s *source) mockedInPlace(c *code.Call) mock {
	v, function := s.view(), c.Receiver
	if cast := v.CallAt(function); cast != nil && v.Is("mock_cast", cast) {
		function = cast.Arg(0)
	}
	own := code.Own(v.Meaning(function))
	if own.Kind() != facts.Function || own.Unit == s.unit {
		return mock{}
	}
	return mock{call: c, name: own.Name(), real: own, home: s.run.snapshot.File(own.Unit.Path)}
}

// factoryMocks returns the members of the object that c puts in the place of a module of the workspace.
func (s *source) factoryMocks(c *code.Call) (mocks []mock) {
	v := s.view()
	specifier, _ := v.Literal(c.Arg(0))
	if !v.Is("mock_module", c) || !strings.HasPrefix(specifier, ".") || v.Role(c.Arg(1)) != code.Function {
		return nil
	}
	stem := path.Join(path.Dir(s.file.Path), specifier)
	homes := slices.DeleteFunc(slices.Clone(s.run.snapshot.In(path.Dir(stem))), func(f *index.File) bool {
		return code.DialectOf(f.Language) != s.dialect || f.Path != stem && strings.TrimSuffix(f.Path, path.Ext(f.Path)) != strings.TrimSuffix(stem, ".js")
	})
	for _, entry := range v.Items(c.Arg(1).Child("body")) {
		key := v.Operand(entry, 0)
		if name := v.NameOf(key); len(homes) == 1 && v.Role(entry) == code.Field && name != "" && name != "default" {
			mocks = append(mocks, mock{call: c, key: key, name: name, home: homes[0], closed: true})
		}
	}
	return mocks
}

// mockOfMember understands a call that takes a module, class or object, and then the name of its member.
func (s *source) mockOfMember(c *code.Call, name string) mock {
	v := s.view()
	m, owner := mock{call: c, name: name, given: c.Arg(2)}, v.Meaning(c.Arg(0)).Type
	class := owner
	if class.Is(lang.Static) {
		class = class.Arg(0)
	}
	if !class.Is(lang.Named) && !class.Is(lang.Module) {
		return mock{}
	}
	v.Ask(func(r lang.Resolver) { m.real = code.Own(r.Member(v.Site(c.Arg(0)), owner, name, 0)) })
	switch {
	case m.real.Exists():
		m.home = s.run.snapshot.File(m.real.Unit.Path)
	case class.Is(lang.Named) && class.Symbol.Kind() == facts.Class && !class.Symbol.Unit.Prelude:
		m.home, m.closed = s.run.snapshot.File(class.Symbol.Unit.Path), len(class.Symbol.Decl().Bases) == 0 && (owner.Is(lang.Static) || !s.hasSubtypes(class.Symbol))
	case class.Is(lang.Module):
		via := v.Meaning(c.Arg(0)).Via
		for _, imported := range s.imports() {
			if via.Unit == s.unit && imported.Decl == via.ID && len(imported.Files) == 1 {
				m.home, m.closed = s.run.snapshot.File(imported.Files[0]), true
			}
		}
	}
	return m
}

// hasSubtypes reports whether a value of a class may have more members than the class.
func (s *source) hasSubtypes(class lang.Symbol) bool {
	subtypes, err := s.program.Implementations(class)
	return s.fail(err) || len(subtypes) > 0
}

// expectationAt understands a call on a recording mock whose argument names one of that mock's methods.
func (s *source) expectationAt(c *code.Call, argument int) mock {
	v := s.view()
	name, ok := v.Literal(c.Arg(argument))
	owner := v.Meaning(c.Receiver).Type
	if owner.IsBuiltin("*") { // a pointer
		owner = owner.Arg(0)
	}
	if !ok || !owner.Is(lang.Named) || owner.Symbol.Unit.Prelude {
		return mock{}
	}
	if bases := owner.Symbol.Decl().Bases; len(bases) != 1 || !v.Lists("mock_bases", owner.Symbol.Unit.Site(bases[0]).Name()) {
		return mock{}
	}
	// A type that embeds the mock may record a call on it, and so may any method under a name of its choice.
	if s.anyMatches(s.run.snapshot.Declaring(name), "mock_recorder") || s.anyMatches(s.run.snapshot.In(path.Dir(owner.Symbol.Unit.Path)), "mock_any_name") {
		return mock{}
	}
	m := mock{call: c, name: name, home: s.run.snapshot.File(owner.Symbol.Unit.Path), recorder: owner.Symbol.Name()}
	v.Ask(func(r lang.Resolver) { m.real = code.Own(r.Member(v.Site(c.Receiver), owner, name, 0)) })
	return m
}

func (s *source) anyMatches(files []*index.File, pattern string) bool {
	return slices.ContainsFunc(files, func(f *index.File) bool {
		content, err := s.run.snapshot.Document(f)
		return s.fail(err) || s.dialect.Matches(pattern, content.Text)
	})
}

// mockByPath understands "package.module.name" and "package.module.Class.name".
func (s *source) mockByPath(c *code.Call, dotted string) mock {
	parts := strings.Split(dotted, ".")
	for n := len(parts) - 1; n >= max(1, len(parts)-2); n-- {
		home := s.moduleFile(strings.Join(parts[:n], "/"))
		if home == nil || !home.Status.HasFacts() {
			continue
		}
		u, err := s.program.Unit(home)
		if s.fail(err) {
			break
		}
		m := mock{call: c, name: parts[n], home: home, given: c.Arg(1), closed: s.moduleFile(strings.Join(parts[:n+1], "/")) == nil}
		s.view().Ask(func(r lang.Resolver) { m.real = code.Own(r.InScope(u, facts.FileScope, m.name, 0)) })
		if class := m.real; n == len(parts)-2 && class.Exists() {
			m.name, m.real, m.home = parts[n+1], code.Own(lang.Meaning{Symbols: class.Members(parts[n+1], 0)}), s.run.snapshot.File(class.Unit.Path)
			m.closed = class.Kind() == facts.Class && len(class.Decl().Bases) == 0
		}
		return m
	}
	return mock{}
}

// moduleFile returns the file of a module whose path starts at a folder above the source, or at src there.
// None starts inside a package, where it would take the place of a library of the same name.
func (s *source) moduleFile(module string) *index.File {
	outside := s.file.Path
	for folder := path.Dir(outside); folder != "."; folder = path.Dir(folder) {
		if slices.ContainsFunc(s.dialect.Words["package_files"], func(name string) bool { return s.run.snapshot.File(path.Join(folder, name)) != nil }) {
			outside = folder
		}
	}
	for folder := outside; folder != "."; {
		folder = path.Dir(folder)
		for _, ending := range s.dialect.Words["module_files"] {
			if f := cmp.Or(s.run.snapshot.File(path.Join(folder, module+ending)), s.run.snapshot.File(path.Join(folder, "src", module+ending))); f != nil {
				return f
			}
		}
	}
	return nil
}
