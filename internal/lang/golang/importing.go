package golang

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
	"tenon/internal/text"
)

var importing = &lang.Importing{
	Keeps: keepsImport, Lacks: lacksImport, Borrowed: borrowedImport, Offers: offeredImports, Spell: importStatement, Join: joinImports,
	Header: func(n syntax.Node) bool { return n.Kind() == "package_clause" },
}

const standardPackages = `archive/tar archive/zip bufio bytes cmp compress/flate compress/gzip compress/zlib container/heap container/list
	container/ring context crypto crypto/aes crypto/cipher crypto/ecdsa crypto/ed25519 crypto/hmac crypto/md5 crypto/rand crypto/rsa
	crypto/sha1 crypto/sha256 crypto/sha512 crypto/subtle crypto/tls crypto/x509 database/sql embed encoding encoding/base32
	encoding/base64 encoding/binary encoding/csv encoding/gob encoding/hex encoding/json encoding/pem encoding/xml errors expvar flag fmt
	go/ast go/format go/parser go/token go/types hash hash/crc32 hash/fnv hash/maphash html html/template image image/color image/png io
	io/fs io/ioutil iter log log/slog maps math math/big math/bits math/cmplx math/rand mime mime/multipart net net/http
	net/http/httptest net/http/httputil net/mail net/netip net/url os os/exec os/signal os/user path path/filepath reflect regexp runtime
	runtime/debug runtime/pprof slices sort strconv strings sync sync/atomic syscall testing testing/fstest testing/iotest text/tabwriter
	text/template time unicode unicode/utf16 unicode/utf8 unique unsafe`

// lackedMembers tells standard packages of one name apart by what only the other has.
var lackedMembers = map[string]string{
	"crypto/rand":   "ExpFloat64 Float32 Float64 Int31 Int31n Int63 Int63n IntN Intn N New NewSource NormFloat64 Perm Rand Seed Shuffle Uint32 Uint64",
	"math/rand":     "IntN N Prime Reader Text",
	"text/template": "CSS HTML HTMLAttr JS URL",
}

func isStandardPath(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".")
}

// keepsImport keeps an import whose package may have another name than its path suggests.
func keepsImport(f lang.ParsedFile, site facts.ImportSite) bool {
	s := lang.Symbol{Unit: f.Unit, ID: site.Decl}
	if site.Specifier == "C" {
		return true
	}
	module := f.Resolver.Mean(s).Type
	if !s.Has(facts.Implied) || lang.Among(site.Specifier, standardPackages) {
		return false
	}
	for id := range f.Unit.Exprs {
		use := f.Unit.Site(facts.ExprID(id))
		qualifier := use.X()
		if use.Op() != facts.OpMember || qualifier.Op() != facts.OpName {
			continue
		}
		if module.Is(lang.Module) && qualifier.Name() == module.Symbol.Unit.Package {
			return true
		}
		isUnbound := f.Resolver.Eval(qualifier).IsUnknown() && len(offeredImports(f, lang.Want{Name: qualifier.Name(), Members: []string{use.Name()}})) == 0
		if !module.Is(lang.Module) && !isStandardPath(site.Specifier) && isUnbound {
			return true
		}
	}
	return false
}

func lacksImport(f lang.ParsedFile, use lang.Site, m lang.Meaning) bool {
	return m.IsUnknown() && bytes.HasPrefix(f.Source[int(use.Expr().At)+len(use.Name()):], []byte("."))
}

// declaresAll reports whether the package in a folder has all that is wanted of it.
func declaresAll(r lang.Resolver, dir string, want lang.Want) bool {
	return !slices.ContainsFunc(want.Members, func(member string) bool {
		return !slices.ContainsFunc(r.Declaring(member), func(s lang.Symbol) bool {
			return path.Dir(s.Unit.Path) == dir && !s.IsMember() && s.Has(facts.Exported) && !isTestFile(s.Unit.Path)
		})
	})
}

func fitsStandard(importPath string, want lang.Want) bool {
	return !slices.ContainsFunc(want.Members, func(member string) bool { return lang.Among(member, lackedMembers[importPath]) })
}

func borrowedImport(f lang.ParsedFile, other *lang.Unit, site facts.ImportSite, want lang.Want) (lang.Supply, bool) {
	fits := fitsStandard(site.Specifier, want)
	if module := f.Resolver.Mean(lang.Symbol{Unit: other, ID: site.Decl}).Type; module.Is(lang.Module) && !module.Symbol.Unit.Prelude {
		dir := path.Dir(module.Symbol.Unit.Path)
		fits = declaresAll(f.Resolver, dir, want) && (dir != path.Dir(f.Unit.Path) || strings.HasSuffix(f.Unit.Package, "_test"))
	}
	return lang.Supply{Module: site.Specifier, Name: want.Name}, fits
}

func offeredImports(f lang.ParsedFile, want lang.Want) (supplies []lang.Supply) {
	for importPath := range strings.FieldsSeq(standardPackages) {
		if path.Base(importPath) == want.Name && fitsStandard(importPath, want) {
			supplies = append(supplies, lang.Supply{Module: importPath, Name: want.Name})
		}
	}
	if len(want.Members) == 0 {
		return supplies
	}
	g := &rules{Resolver: f.Resolver, modules: map[string]*module{}}
	for _, s := range f.Resolver.Declaring(want.Members[0]) {
		dir := path.Dir(s.Unit.Path)
		m := g.moduleOf(dir)
		if m == nil || s.Unit.Package != want.Name || s.Unit.Package == f.Unit.Package && dir == path.Dir(f.Unit.Path) || !declaresAll(f.Resolver, dir, want) {
			continue
		}
		owner, _, isInternal := strings.Cut("/"+dir+"/", "/internal/")
		if !isInternal || strings.HasPrefix("/"+f.Unit.Path, owner+"/") {
			supplies = append(supplies, lang.Supply{Module: path.Join(m.prefix, strings.TrimPrefix(dir+"/", m.dir+"/")), Name: want.Name, Symbol: s})
		}
	}
	return supplies
}

func importSpec(s lang.Supply) string {
	if s.Name != assumedName(s.Module) {
		return s.Name + " " + strconv.Quote(s.Module)
	}
	return strconv.Quote(s.Module)
}

func importStatement(_ lang.ParsedFile, s lang.Supply) string { return "import " + importSpec(s) }

// joinImports keeps the file's imports in one sorted list, the standard library first.
func joinImports(f lang.ParsedFile, kept []facts.ImportSite, supplies []lang.Supply) (splices []text.Splice, statements []string) {
	order := importOrder{(&rules{Resolver: f.Resolver, modules: map[string]*module{}}).moduleOf(path.Dir(f.Unit.Path))}
	order.sort(supplies)
	kept = slices.DeleteFunc(slices.Clone(kept), func(site facts.ImportSite) bool { return site.Specifier == "C" })
	listed := slices.DeleteFunc(slices.Clone(kept), func(site facts.ImportSite) bool {
		return !bytes.HasSuffix(bytes.TrimRight(f.Source[:site.Item.Start], " \t"), []byte("\n")) || site.Item.End == site.Statement.End
	})
	switch {
	case len(listed) == 0 && len(kept) == 1 && kept[0].Item.End == kept[0].Statement.End:
		supplies = append(supplies, lang.Supply{Module: kept[0].Specifier, Member: f.Text(kept[0].Item)})
		order.sort(supplies)
		return []text.Splice{{Start: int(kept[0].Item.Start), End: int(kept[0].Item.End), Text: order.list(supplies)}}, nil
	case len(listed) == 0 && len(supplies) == 1:
		return nil, []string{importStatement(f, supplies[0])}
	case len(listed) == 0:
		return nil, []string{"import " + order.list(supplies)}
	}
	for i := range supplies {
		splices = append(splices, order.insertion(f.Source, listed, supplies, i))
	}
	return splices, nil
}

// importOrder sorts the imports of a file in the module own, which may be nil.
type importOrder struct{ own *module }

// group returns 0 for the standard library and 1 for the rest.
func (o importOrder) group(importPath string) int {
	if isStandardPath(importPath) && (o.own == nil || !strings.HasPrefix(importPath+"/", o.own.prefix+"/")) {
		return 0
	}
	return 1
}

func (o importOrder) compare(a, b string) int {
	return cmp.Or(o.group(a)-o.group(b), cmp.Compare(a, b))
}

func (o importOrder) sort(supplies []lang.Supply) {
	slices.SortFunc(supplies, func(a, b lang.Supply) int { return o.compare(a.Module, b.Module) })
}

// list writes sorted supplies in parentheses, with a blank line between the groups.
func (o importOrder) list(supplies []lang.Supply) string {
	lines := "(\n"
	for i, s := range supplies {
		if i > 0 && o.group(s.Module) != o.group(supplies[i-1].Module) {
			lines += "\n"
		}
		lines += "\t" + cmp.Or(s.Member, importSpec(s)) + "\n"
	}
	return lines + ")"
}

// insertion puts the i-th of the sorted supplies among the listed imports. A group that is new gets a blank line.
func (o importOrder) insertion(source []byte, listed []facts.ImportSite, supplies []lang.Supply, i int) text.Splice {
	s, group := supplies[i], o.group(supplies[i].Module)
	line, before := "\t"+importSpec(s)+"\n", -1
	for j, site := range listed {
		if o.compare(site.Specifier, s.Module) < 0 {
			before = j
		}
	}
	insert := func(at int) text.Splice { return text.Splice{Start: at, End: at, Text: line} }
	lineOf := func(site facts.ImportSite) int { return bytes.LastIndexByte(source[:site.Item.Start], '\n') + 1 }
	hasPeer := slices.ContainsFunc(listed, func(site facts.ImportSite) bool { return o.group(site.Specifier) == group })
	if next := before + 1; before < 0 || next < len(listed) && o.group(listed[before].Specifier) != group {
		if !hasPeer && (i+1 == len(supplies) || o.group(supplies[i+1].Module) != group) {
			line += "\n"
		}
		return insert(lineOf(listed[next]))
	}
	end := int(listed[before].Item.End)
	below := end + bytes.IndexByte(source[end:], '\n') + 1
	if below > int(listed[before].Statement.End) || below == end { // the list closes on that line
		return insert(lineOf(listed[before]))
	}
	if !hasPeer && (i == 0 || o.group(supplies[i-1].Module) != group) {
		line = "\n" + line
	}
	return insert(below)
}
