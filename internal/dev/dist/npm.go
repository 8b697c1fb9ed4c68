package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

const (
	launcherDir     = "cmd/npm"
	launcherFile    = "launcher.cjs"
	npmScope        = "@tenon-mcp/"
	launcherPackage = npmScope + "tenon"
)

// manifest is a package.json. It has no field for scripts, since nothing may run at installation.
type manifest struct {
	Name                 string            `json:"name"`
	Version              string            `json:"version"`
	Description          string            `json:"description"`
	License              string            `json:"license"`
	Bin                  map[string]string `json:"bin,omitempty"`
	Engines              map[string]string `json:"engines,omitempty"`
	OptionalDependencies map[string]string `json:"optionalDependencies,omitempty"`
	OS                   []string          `json:"os,omitempty"`
	CPU                  []string          `json:"cpu,omitempty"`
	// PreferUnplugged has Yarn unpack the package, as it must to run the binary.
	PreferUnplugged bool `json:"preferUnplugged,omitempty"`
}

// npmBinary is an entry of binaries.json, which the launcher reads.
type npmBinary struct {
	Package string `json:"package"`
	Version string `json:"version"`
	File    string `json:"file"`
	SHA256  string `json:"sha256"`
}

// inNodeWords gives a platform as process.platform and process.arch do.
func (p platform) inNodeWords() (os, cpu string) {
	return strings.Replace(p.os, "windows", "win32", 1), strings.Replace(p.arch, "amd64", "x64", 1)
}

func (r *release) addNativePackage(p platform, binary []byte, contents []file) error {
	os, cpu := p.inNodeWords()
	key := os + "-" + cpu
	r.binaries[key] = npmBinary{Package: npmScope + key, Version: r.version, File: p.executable(), SHA256: digest(binary)}
	return r.addNPMPackage(manifest{
		Name:        npmScope + key,
		Description: fmt.Sprintf("The binary that %s runs on %s", launcherPackage, key),
		OS:          []string{os}, CPU: []string{cpu}, PreferUnplugged: true,
	}, contents)
}

// addLauncher adds the package that depends on the native packages added so far.
func (r *release) addLauncher(source fs.FS) error {
	script, err := fs.ReadFile(source, launcherFile)
	if err != nil {
		return err
	}
	readme, err := fs.ReadFile(source, "README.md")
	if err != nil {
		return err
	}
	binaries, err := indentedJSON(r.binaries)
	if err != nil {
		return err
	}
	natives := map[string]string{}
	for _, binary := range r.binaries {
		natives[binary.Package] = binary.Version
	}
	return r.addNPMPackage(manifest{
		Name:                 launcherPackage,
		Description:          "An MCP server and command line that lets a coding agent understand and change a code base",
		Bin:                  map[string]string{"tenon": launcherFile},
		Engines:              map[string]string{"node": ">=20"},
		OptionalDependencies: natives,
	}, []file{
		{name: launcherFile, data: script, executable: true},
		{name: "binaries.json", data: binaries},
		{name: "README.md", data: readme},
		{name: "LICENSE", data: r.licence},
	})
}

// addNPMPackage adds a tarball under the name that `npm pack` would give it.
func (r *release) addNPMPackage(m manifest, contents []file) error {
	m.Version, m.License = r.version, ownLicence
	description, err := indentedJSON(m)
	if err != nil {
		return err
	}
	name := strings.NewReplacer("@", "", "/", "-").Replace(m.Name) + "-" + r.version + ".tgz"
	r.outputs[name], err = tarball("package", slices.Concat([]file{{name: "package.json", data: description}}, contents))
	return err
}

func indentedJSON(value any) ([]byte, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return []byte(text.String()), err
}
