package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
)

// sqliteModule holds SQLite's C code, translated to Go.
const sqliteModule = "github.com/ncruces/go-sqlite3-wasm/"

var licenceName = regexp.MustCompile(`^(?i:licen[cs]e|copying|copyright|notice|patents|unlicense)([-.][A-Z][-.\w]*)?(\.txt|\.md)?$`)

// linkedComponents lists Go itself and the modules that a binary records.
func linkedComponents(p platform, info *debug.BuildInfo) ([]component, error) {
	toolchain, err := goItself(p, info.GoVersion)
	if err != nil {
		return nil, err
	}
	folders, err := linkedFolders(p)
	if err != nil {
		return nil, err
	}
	components := []component{toolchain}
	for _, required := range info.Deps {
		module := cmp.Or(required.Replace, required)
		texts, err := licenceTexts(folders[required.Path]...)
		if err != nil {
			return nil, err
		}
		components = append(components, component{
			name: module.Path, version: module.Version, role: "A Go module",
			purl: packageURL("golang", module.Path, module.Version), checksum: module.Sum, texts: texts,
		})
		if strings.HasPrefix(module.Path, sqliteModule) {
			components = append(components, sqliteIn(module))
		}
	}
	return components, nil
}

func goItself(p platform, version string) (component, error) {
	output, err := goTool(p, "env", "GOROOT")
	if err != nil {
		return component{}, err
	}
	root := strings.TrimSpace(string(output))
	texts, err := licenceTexts(root)
	version = strings.TrimPrefix(version, "go")
	return component{name: "Go", version: version, role: "The runtime and the standard library", purl: packageURL("golang", "stdlib", version), texts: texts}, err
}

// sqliteIn reads SQLite's version from the module's: v6.7.35401 holds 3.54.1.
func sqliteIn(module *debug.Module) component {
	c := component{
		name: "SQLite", role: "The database, as " + module.Path + " translates it",
		texts: []string{"SQLite's authors have placed it in the public domain."}, licences: []string{"blessing"},
	}
	if n, err := strconv.Atoi(module.Version[strings.LastIndex(module.Version, ".")+1:]); err == nil && n >= 30000 {
		c.version = fmt.Sprintf("%d.%d.%d", n/10000, n/100%100, n%100)
	}
	return c
}

// linkedFolders gives, by module, the folders of its linked packages and those above them
// in the module, sorted. A licence in any of them covers code that is in the binary.
func linkedFolders(p platform) (map[string][]string, error) {
	output, err := goTool(p, "list", "-deps", "-f", "{{with .Module}}{{.Path}}\t{{.Dir}}\t{{$.Dir}}{{end}}", mainPackage)
	if err != nil {
		return nil, err
	}
	folders := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 3 {
			return nil, fmt.Errorf("go list gave no folders in %q", line)
		}
		module, root := fields[0], fields[1]
		for dir := fields[2]; len(dir) >= len(root); dir = filepath.Dir(dir) {
			if at, found := slices.BinarySearch(folders[module], dir); !found {
				folders[module] = slices.Insert(folders[module], at, dir)
			}
		}
	}
	return folders, nil
}

// licenceTexts reads the licence files that stand directly in the folders.
func licenceTexts(folders ...string) ([]string, error) {
	var texts []string
	for _, folder := range folders {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !licenceName.MatchString(entry.Name()) {
				continue
			}
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			if !slices.Contains(texts, string(text)) {
				texts = append(texts, string(text))
			}
		}
	}
	return texts, nil
}
