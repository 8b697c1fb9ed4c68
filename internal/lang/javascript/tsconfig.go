package javascript

import (
	"bytes"
	"encoding/json"
	"path"
	"strings"

	"github.com/tailscale/hujson"
)

// tsconfig is what a tsconfig.json or jsconfig.json, with those that it extends,
// says about specifiers. Folders are relative to the workspace's root.
type tsconfig struct {
	baseURL    string // "" if there is none
	paths      map[string][]string
	pathsFrom  string // the folder of the file that gives paths
	references []string
}

// readJSON fills what it can of value from a file that may hold comments, and
// reports whether there is such a file. A key of the wrong type is left empty.
func (p *projects) readJSON(file string, value any) bool {
	text := p.workspace.Text(file)
	if text == nil {
		return false
	}
	if standard, err := hujson.Standardize(append(bytes.Clone(text), '\n')); err == nil { // a last comment needs its line end
		_ = json.Unmarshal(standard, value) // the settings of the right type still count
	}
	return true
}

// oneOrMore is a JSON string or a list of them.
type oneOrMore []string

func (s *oneOrMore) UnmarshalJSON(text []byte) error {
	var one string
	if json.Unmarshal(text, &one) == nil {
		*s = []string{one}
	} else if json.Unmarshal(text, (*[]string)(s)) != nil {
		*s = nil
	}
	return nil
}

func (p *projects) config(file string) *tsconfig {
	config, ok := p.configs[file]
	if !ok {
		config = p.readConfig(file, 0)
		p.configs[file] = config
	}
	return config
}

// maxExtends bounds a chain of "extends", which may be a cycle.
const maxExtends = 6

func (p *projects) readConfig(file string, depth int) *tsconfig {
	var written struct {
		Extends         oneOrMore
		References      []struct{ Path string }
		CompilerOptions struct {
			BaseURL *string
			Paths   map[string][]string
		}
	}
	if depth > maxExtends || !p.readJSON(file, &written) {
		return nil
	}
	config, folder := new(tsconfig), path.Dir(file)
	for _, name := range written.Extends[:min(len(written.Extends), maxExtends)] {
		base := p.readConfig(p.configNamed(folder, name), depth+1)
		if base != nil && base.baseURL != "" {
			config.baseURL = base.baseURL
		}
		if base != nil && base.paths != nil {
			config.paths, config.pathsFrom = base.paths, base.pathsFrom
		}
	}
	if options := written.CompilerOptions; options.BaseURL != nil {
		config.baseURL = path.Join(folder, *options.BaseURL)
	}
	if paths := written.CompilerOptions.Paths; paths != nil {
		config.paths, config.pathsFrom = paths, folder
	}
	for _, reference := range written.References {
		if target := path.Join(folder, reference.Path); path.Dir(target) == folder && path.Ext(target) == ".json" {
			config.references = append(config.references, target)
		}
	}
	return config
}

// configNamed returns the file that an "extends" names: a path, or one in a package.
func (p *projects) configNamed(folder, name string) string {
	if !isRelative(name) {
		pkg, rest := splitPackage(name)
		candidates := p.packagesNamed(pkg)
		if len(candidates) == 0 {
			return ""
		}
		folder, name = candidates[0].folder, rest
	}
	target := path.Join(folder, name)
	for _, file := range []string{target, target + ".json"} {
		if p.workspace.Has(file) {
			return file
		}
	}
	return path.Join(target, "tsconfig.json")
}

// aliased returns the paths that "paths" and "baseUrl" make of a specifier in a
// folder: by the nearest configuration, those beside it that it refers to, and
// then those further out, whose "include" may cover the folder too.
func (p *projects) aliased(from, specifier string) (targets []string) {
	for _, folder := range upwards(from) {
		for _, name := range []string{"tsconfig.json", "jsconfig.json"} {
			config := p.config(path.Join(folder, name))
			if config == nil {
				continue
			}
			targets = append(targets, config.targets(folder, specifier)...)
			for _, reference := range config.references {
				if sibling := p.config(reference); sibling != nil {
					targets = append(targets, sibling.targets(folder, specifier)...)
				}
			}
		}
	}
	return targets
}

func (c *tsconfig) targets(folder, specifier string) (targets []string) {
	base := c.pathsFrom
	if c.baseURL != "" {
		base = c.baseURL
	}
	substitutes, star, _ := bestMatch(c.paths, specifier)
	for _, substitute := range substitutes {
		substitute = strings.Replace(substitute, "*", star, 1)
		if rest, ok := strings.CutPrefix(substitute, "${configDir}"); ok {
			targets = append(targets, path.Join(folder, rest))
		} else {
			targets = append(targets, path.Join(base, substitute))
		}
	}
	if c.baseURL != "" {
		targets = append(targets, path.Join(c.baseURL, specifier))
	}
	return targets
}
