package project

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"

	"tenon/internal/lazy"
)

func readGo(p *Project, manifest []byte, in folder) error {
	in.noteTool(p, "golangci-lint", ".golangci.")
	module, err := modfile.ParseLax(p.Manifest, manifest, nil)
	if err != nil {
		return err
	}
	if module.Module != nil {
		p.Name = module.Module.Mod.Path
	}
	for _, required := range module.Require {
		p.Dependencies = append(p.Dependencies, required.Mod.Path)
	}
	return nil
}

func readNode(p *Project, manifest []byte, in folder) error {
	p.Manager = in.managerByLock("npm", "pnpm-lock.yaml", "pnpm", "yarn.lock", "yarn", "bun.lock", "bun", "bun.lockb", "bun", "package-lock.json", "npm")
	in.noteTool(p, "tsc", "tsconfig.json")
	in.noteTool(p, "vitest", "vitest.config.")
	in.noteTool(p, "jest", "jest.config.")
	in.noteTool(p, "mocha", ".mocharc")
	in.noteTool(p, "eslint", "eslint.config.", ".eslintrc")
	in.noteTool(p, "prettier", "prettier.config.", ".prettierrc")
	if path.Base(p.Manifest) != "package.json" {
		return nil
	}
	var doc map[string]any
	err := json.Unmarshal(manifest, &doc)
	p.Name, _ = doc["name"].(string)
	pinned, _ := doc["packageManager"].(string)
	if manager, _, _ := strings.Cut(pinned, "@"); slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, manager) {
		p.Manager = manager
	}
	for _, group := range []string{"dependencies", "devDependencies", "peerDependencies", "optionalDependencies"} {
		p.Dependencies = slices.AppendSeq(p.Dependencies, maps.Keys(table(doc, group)))
	}
	p.Scripts = map[string]string{}
	for name, script := range table(doc, "scripts") {
		p.Scripts[name], _ = script.(string)
	}
	return err
}

func readCargo(p *Project, manifest []byte, _ folder) error {
	var doc map[string]any
	err := toml.Unmarshal(manifest, &doc)
	p.Name, _ = table(doc, "package")["name"].(string)
	workspace := table(doc, "workspace")
	holders := []map[string]any{doc, workspace}
	for platform := range table(doc, "target") {
		holders = append(holders, table(doc, "target", platform))
	}
	for _, holder := range holders {
		for _, group := range []string{"dependencies", "dev-dependencies", "build-dependencies"} {
			p.Dependencies = slices.AppendSeq(p.Dependencies, maps.Keys(table(holder, group)))
		}
	}
	p.includes = func(below string) bool {
		return slices.ContainsFunc(stringsOf(workspace["members"]), func(pattern string) bool {
			matched, _ := path.Match(path.Clean(pattern), below) // a bad pattern matches nothing
			return matched
		}) && !slices.ContainsFunc(stringsOf(workspace["exclude"]), func(dir string) bool { return Holds(path.Clean(dir), below) })
	}
	return err
}

func readMaven(p *Project, manifest []byte, _ folder) error {
	var pom struct {
		Artifact     string   `xml:"artifactId"`
		Modules      []string `xml:"modules>module"`
		Dependencies []struct {
			Group    string `xml:"groupId"`
			Artifact string `xml:"artifactId"`
		} `xml:"dependencies>dependency"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(manifest))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	err := decoder.Decode(&pom)
	p.Name = pom.Artifact
	for _, d := range pom.Dependencies {
		p.Dependencies = append(p.Dependencies, d.Group+":"+d.Artifact)
	}
	p.includes = func(below string) bool {
		return slices.ContainsFunc(pom.Modules, func(module string) bool { return Holds(path.Clean(module), below) })
	}
	return err
}

var (
	gradleName       = lazy.Regexp(`rootProject\.name\s*=\s*["']([^"']+)`)
	gradleDependency = lazy.Regexp(`(?i)(?:implementation|api|only|processor)\s*\(?\s*["']([\w.-]+:[\w.-]+)`)
	cmakeName        = lazy.Regexp(`(?im)^\s*project\s*\(\s*"?([\w.+-]+)`)
	cmakeDependency  = lazy.Regexp(`(?im)^\s*find_package\s*\(\s*([\w.+-]+)`)
	dartName         = lazy.Regexp(`(?m)^name:\s*["']?(\w+)`)
	dartGroup        = lazy.Regexp(`(?m)^(?:dev_)?dependencies:.*((?:\n(?:[ #\r].*)?)*)`)
	dartDependency   = lazy.Regexp(`(?m)^  (\w+):`)
	makeTarget       = lazy.Regexp(`(?m)^([A-Za-z][\w-]*|\.DEFAULT)\s*::?(?:[^=:]|$)`)
)

func readGradle(p *Project, manifest []byte, in folder) error {
	p.Name = cmp.Or(groups(gradleName(), in.optional("settings.gradle")+in.optional("settings.gradle.kts"))...)
	p.Dependencies = groups(gradleDependency(), string(manifest))
	p.includes = func(below string) bool {
		return in.hasStarting("settings.gradle") && !in.hasStarting(below+"/settings.gradle")
	}
	return nil
}

func readCMake(p *Project, manifest []byte, _ folder) error {
	p.Name, p.Dependencies = cmp.Or(groups(cmakeName(), string(manifest))...), groups(cmakeDependency(), string(manifest))
	p.includes = func(string) bool { return true }
	return nil
}

func readDart(p *Project, manifest []byte, _ folder) error {
	p.Name = cmp.Or(groups(dartName(), string(manifest))...)
	p.Dependencies = groups(dartDependency(), strings.Join(groups(dartGroup(), string(manifest)), "\n"))
	if p.Uses("flutter") {
		p.Manager = "flutter"
	}
	return nil
}

func readMake(p *Project, manifest []byte, _ folder) error {
	p.Scripts = map[string]string{}
	for _, target := range groups(makeTarget(), string(manifest)) {
		p.Scripts[target] = ""
	}
	p.includes = func(string) bool { return true }
	return nil
}

// table follows keys through decoded JSON or TOML. It is nil where they lead to no table.
func table(doc map[string]any, keys ...string) map[string]any {
	for _, key := range keys {
		doc, _ = doc[key].(map[string]any)
	}
	return doc
}

func stringsOf(list any) (values []string) {
	entries, _ := list.([]any)
	for _, entry := range entries {
		if value, ok := entry.(string); ok {
			values = append(values, value)
		}
	}
	return values
}

// groups returns the first group of every match.
func groups(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}
