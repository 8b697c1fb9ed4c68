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
	own := (&rules{Resolver: f.Resolver, modules: map[string]*module{}}).moduleOf(path.Dir(f.Unit.Path))
	group := func(importPath string) int {
		if isStandardPath(importPath) && (own == nil || !strings.HasPrefix(importPath+"/", own.prefix+"/")) {
			return 0
		}
		return 1
	}
	order := func(a, b string) int { return cmp.Or(group(a)-group(b), cmp.Compare(a, b)) }
	slices.SortFunc(supplies, func(a, b lang.Supply) int { return order(a.Module, b.Module) })
	list := func(supplies []lang.Supply) string {
		lines := "(\n"
		for i, s := range supplies {
			if i > 0 && group(s.Module) != group(supplies[i-1].Module) {
				lines += "\n"
			}
			lines += "\t" + cmp.Or(s.Member, importSpec(s)) + "\n"
		}
		return lines + ")"
	}
	kept = slices.DeleteFunc(slices.Clone(kept), func(site facts.ImportSite) bool { return site.Specifier == "C" })
	listed := slices.DeleteFunc(slices.Clone(kept), func(site facts.ImportSite) bool {
		return !bytes.HasSuffix(bytes.TrimRight(f.Source[:site.Item.Start], " \t"), []byte("\n")) || site.Item.End == site.Statement.End
	})
	switch {
	case len(listed) == 0 && len(kept) == 1 && kept[0].Item.End == kept[0].Statement.End:
		supplies = append(supplies, lang.Supply{Module: kept[0].Specifier, Member: f.Text(kept[0].Item)})
		slices.SortFunc(supplies, func(a, b lang.Supply) int { return order(a.Module, b.Module) })
		return []text.Splice{{Start: int(kept[0].Item.Start), End: int(kept[0].Item.End), Text: list(supplies)}}, nil
	case len(listed) == 0 && len(supplies) == 1:
		return nil, []string{importStatement(f, supplies[0])}
	case len(listed) == 0:
		return nil, []string{"import " + list(supplies)}
	}
	for i, s := range supplies {
		line, before := "\t"+importSpec(s)+"\n", -1
		for j, site := range listed {
			if order(site.Specifier, s.Module) < 0 {
				before = j
			}
		}
		hasPeer := slices.ContainsFunc(listed, func(site facts.ImportSite) bool { return group(site.Specifier) == group(s.Module) })
		at := 0
		if next := before + 1; before < 0 || next < len(listed) && group(listed[before].Specifier) != group(s.Module) {
			at = bytes.LastIndexByte(f.Source[:listed[next].Item.Start], '\n') + 1
			if !hasPeer && (i+1 == len(supplies) || group(supplies[i+1].Module) != group(s.Module)) {
				line += "\n"
			}
		} else {
			end := int(listed[before].Item.End)
			if at = end + bytes.IndexByte(f.Source[end:], '\n') + 1; at > int(listed[before].Statement.End) || at == end {
				at = bytes.LastIndexByte(f.Source[:listed[before].Item.Start], '\n') + 1
			} else if !hasPeer && (i == 0 || group(supplies[i-1].Module) != group(s.Module)) {
				line = "\n" + line
			}
		}
		splices = append(splices, text.Splice{Start: at, End: at, Text: line})
	}
	return splices, nil
}
