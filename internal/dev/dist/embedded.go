package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"

	"tenon/grammars"
)

const (
	wasmLicences = "vendor-wasm/licenses/"
	pageScripts  = "internal/web/page/third_party/"
)

// scriptPin matches a line of internal/web/vendor-scripts such as prism=prismjs@1.30.0.
var scriptPin = regexp.MustCompile(`(?m)^(\w+)=(\S+)@(\d\S*)$`)

// vendored is a component that the repository holds, and the paths of its licence files there.
type vendored struct {
	component
	files []string
}

// embeddedComponents lists the works of others that are built from the repository's own files.
func embeddedComponents(repository fs.FS) ([]component, error) {
	all, err := allVendored(repository)
	if err != nil {
		return nil, err
	}
	components := make([]component, len(all))
	for i, v := range all {
		components[i] = v.component
		for _, name := range v.files {
			text, err := fs.ReadFile(repository, name)
			if err != nil {
				return nil, fmt.Errorf("the licence of %s: %w", v.title(), err)
			}
			components[i].texts = append(components[i].texts, string(text))
		}
	}
	return components, nil
}

func allVendored(repository fs.FS) ([]vendored, error) {
	parser, err := parserParts(repository)
	if err != nil {
		return nil, err
	}
	page, err := pageLibraries(repository)
	return slices.Concat(parser, page), err
}

func pageLibraries(repository fs.FS) ([]vendored, error) {
	script, err := fs.ReadFile(repository, "internal/web/vendor-scripts")
	if err != nil {
		return nil, err
	}
	var all []vendored
	for _, pin := range scriptPin.FindAllStringSubmatch(string(script), -1) {
		files, name, version := []string{pageScripts + pin[1] + ".LICENSE"}, pin[2], pin[3]
		all = append(all, vendored{component{name: name, version: version, role: "A script of the web page", purl: packageURL("npm", name, version)}, files})
		if name == "@dagrejs/dagre" { // the two have the same licence file
			all = append(all, vendored{component{name: "@dagrejs/graphlib", role: "A script of the web page, as dagre " + version + " bundles it"}, files})
		}
	}
	return all, nil
}

func parserParts(repository fs.FS) ([]vendored, error) {
	runtimePin, err := readPin(repository, "wasm/runtime.json")
	if err != nil {
		return nil, err
	}
	inputs, err := fs.ReadFile(repository, "vendor-wasm/inputs.txt")
	if err != nil {
		return nil, err
	}
	var zig string
	if _, err := fmt.Sscanf(string(inputs), "zig %s", &zig); err != nil {
		return nil, fmt.Errorf("vendor-wasm/inputs.txt names no version of zig: %w", err)
	}
	all := []vendored{fromNPM(runtimePin, "The parser's runtime")}
	for _, spec := range grammars.All() {
		// One package may hold several grammars.
		if v := fromNPM(spec.Pin, "A grammar"); !slices.ContainsFunc(all, func(other vendored) bool { return other.purl == v.purl }) {
			all = append(all, v)
		}
	}
	libc := "Part of the parser's C library, as Zig " + zig + " ships it"
	return append(all,
		inParser(component{name: "ICU", role: "Macros for UTF-8 and UTF-16, as tree-sitter " + runtimePin.Version + " ships them"}, "icu"),
		inParser(component{name: "wasi-libc", role: libc}, "wasi-libc", "wasi-libc-mit"),
		inParser(component{name: "cloudlibc", role: libc}, "cloudlibc"),
		inParser(component{name: "musl", role: libc}, "musl"),
		inParser(component{name: "Zig", version: zig, role: "Compiler support and C library routines in the parser"}, "zig"),
	), nil
}

func readPin(repository fs.FS, name string) (pin grammars.Pin, err error) {
	data, err := fs.ReadFile(repository, name)
	if err == nil {
		err = json.Unmarshal(data, &pin)
	}
	return pin, err
}

func fromNPM(pin grammars.Pin, role string) vendored {
	return inParser(component{
		name: pin.Package, version: pin.Version, role: role, purl: packageURL("npm", pin.Package, pin.Version), checksum: pin.Integrity,
	}, path.Base(pin.Package))
}

// inParser pairs a component of the sandbox's modules with licences that `make wasm` keeps.
func inParser(c component, licences ...string) vendored {
	v := vendored{component: c}
	for _, name := range licences {
		v.files = append(v.files, wasmLicences+name+".txt")
	}
	return v
}
