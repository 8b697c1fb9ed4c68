package csharp

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

// project is the files under one project file, or those under none.
type project struct {
	dir string
	// references are the folders of the projects that it refers to.
	references []string
	// opened and statics are the usings that its project files give to every file.
	opened, statics []string
	// usings are the global ones in its code, once hasUsings is set.
	usings    []lang.Symbol
	hasUsings bool
	// sdk is its kind, which decides the usings that it has if impliesUsings is set.
	sdk           string
	impliesUsings bool
}

func (c *rules) projectOf(u *lang.Unit) *project {
	if u.Prelude {
		return nil
	}
	return c.projectAround(path.Dir(u.Path))
}

func (c *rules) projectAround(dir string) *project {
	if p := c.projects[dir]; p != nil {
		return p
	}
	manifests := nominal.Keep(c.Folder(dir), func(file string) bool { return strings.HasSuffix(file, ".csproj") })
	if len(manifests) == 0 && dir != "." {
		c.projects[dir] = c.projectAround(path.Dir(dir))
		return c.projects[dir]
	}
	for above, more := dir, true; more; above, more = path.Dir(above), above != "." {
		manifests = append(manifests, path.Join(above, "Directory.Build.props"), path.Join(above, "Directory.Build.targets"))
	}
	p := &project{dir: dir}
	for _, manifest := range manifests {
		p.read(path.Dir(manifest), c.Text(manifest))
	}
	if p.impliesUsings {
		p.opened = append(p.opened, impliedUsings(p.sdk)...)
	}
	c.projects[dir] = p
	return p
}

func impliedUsings(sdk string) []string {
	const hosting = " Microsoft.Extensions.Configuration Microsoft.Extensions.DependencyInjection Microsoft.Extensions.Hosting Microsoft.Extensions.Logging"
	usings := "System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading System.Threading.Tasks"
	switch sdk {
	case "Microsoft.NET.Sdk.Web":
		usings += hosting + " System.Net.Http.Json Microsoft.AspNetCore.Builder Microsoft.AspNetCore.Hosting Microsoft.AspNetCore.Http Microsoft.AspNetCore.Routing"
	case "Microsoft.NET.Sdk.Worker":
		usings += hosting
	}
	return strings.Fields(usings)
}

// read takes the usings and references of a project file in dir, whatever their conditions.
func (p *project) read(dir string, manifest []byte) {
	decoder := xml.NewDecoder(bytes.NewReader(manifest))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for token, err := decoder.RawToken(); err == nil; token, err = decoder.RawToken() {
		element, _ := token.(xml.StartElement)
		attributes := map[string]string{}
		for _, attribute := range element.Attr {
			attributes[attribute.Name.Local] = attribute.Value
		}
		switch included := attributes["Include"]; {
		case element.Name.Local == "Project":
			p.sdk = cmp.Or(p.sdk, attributes["Sdk"])
		case element.Name.Local == "ImplicitUsings":
			next, _ := decoder.RawToken() // an error ends the loop
			text, _ := next.(xml.CharData)
			p.impliesUsings = p.impliesUsings || lang.Among(strings.ToLower(string(bytes.TrimSpace(text))), "enable true")
		case included == "" || attributes["Alias"] != "":
		case element.Name.Local == "ProjectReference":
			p.references = append(p.references, path.Dir(path.Join(dir, strings.ReplaceAll(included, `\`, "/"))))
		case element.Name.Local == "Using" && strings.EqualFold(attributes["Static"], "true"):
			p.statics = append(p.statics, included)
		case element.Name.Local == "Using":
			p.opened = append(p.opened, strings.Split(included, ";")...)
		}
	}
}

func (c *rules) addGlobalUsings(s *scope, site lang.Site) {
	p := c.projectOf(site.Unit)
	if p == nil {
		return
	}
	if !p.hasUsings {
		p.usings, p.hasUsings = c.globalUsings(p), true
	}
	for _, d := range p.usings {
		c.addUsing(s, d)
	}
	s.opened = append(s.opened, p.opened...)
	for _, name := range p.statics {
		m := c.export(lang.Site{Unit: site.Unit}, nominal.Package(nominal.Outer(name)), nominal.Unqualified(name), facts.Types)
		s.statics = append(s.statics, c.Instance(m.Type))
	}
}

// globalUsings also takes those of files outside every project, which projects link to.
func (c *rules) globalUsings(p *project) (usings []lang.Symbol) {
	for _, u := range c.Mentioning(globalUsing) {
		if own := c.projectOf(u); own != p && own.dir != "." {
			continue
		}
		for _, site := range u.Imports {
			if d := (lang.Symbol{Unit: u, ID: site.Decl}); d.Has(facts.Exported) {
				usings = append(usings, d)
			}
		}
	}
	return usings
}

// preferOwnProject drops the declarations for which a nearer project has one in the
// same place: that of site, or else one that it refers to.
func (c *rules) preferOwnProject(site lang.Site, symbols []lang.Symbol) []lang.Symbol {
	own := c.projectOf(site.Unit)
	if own == nil || len(symbols) < 2 {
		return symbols
	}
	distance := func(s lang.Symbol) int {
		switch p := c.projectOf(s.Unit); {
		case p == own:
			return 0
		case p == nil || c.refersTo(own, p):
			return 1
		}
		return 2
	}
	return nominal.Keep(symbols, func(s lang.Symbol) bool {
		return !slices.ContainsFunc(symbols, func(other lang.Symbol) bool {
			isTwin := s.Kind().IsType() || s.Listed().Overload == other.Listed().Overload
			return isTwin && distance(other) < distance(s)
		})
	})
}

func (c *rules) refersTo(from, to *project) bool {
	reached := []*project{from}
	for i := 0; i < len(reached); i++ {
		for _, dir := range reached[i].references {
			if p := c.projectAround(dir); !slices.Contains(reached, p) {
				reached = append(reached, p)
			}
		}
	}
	return slices.Contains(reached, to)
}
