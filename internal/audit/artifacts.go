package audit

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"tenon/internal/index"
	"tenon/internal/lazy"
	"tenon/internal/project"
)

// jvmBuilds is what the Maven and Gradle files of a workspace say. They can declare a
// library through properties, catalogues, profiles and each other, so they are read as one text.
type jvmBuilds struct {
	projects []*project.Project
	// text is in lower case.
	text []byte
	// open is a file that brings in libraries which it does not name, or "".
	open string
}

var (
	jvmBuildFile = lazy.Regexp(`(?:^|/)(?:pom\.xml|gradle\.properties)$|\.(?:gradle|gradle\.kts|versions\.toml)$|(?:^|/)(?:buildSrc|build-logic)/`)
	// unnamedLibraries matches the ways in which a build takes in many at once.
	unnamedLibraries = lazy.Regexp(`starter|quarkus|micronaut|dropwizard|gradleapi|java-gradle-plugin|intellij|filetree|flatdir|\.jar["']|<systempath>|apply\W+from\W+http|versioncatalogs|tycho`)
	mavenParent      = lazy.Regexp(`(?s)<parent>.*?<artifactId>\s*([^<\s]+)`)
)

func readJVMBuilds(s *index.Snapshot, projects []*project.Project) (*jvmBuilds, error) {
	b := &jvmBuilds{projects: slices.DeleteFunc(slices.Clone(projects), func(p *project.Project) bool {
		return p.Ecosystem != project.Maven && p.Ecosystem != project.Gradle
	})}
	for _, f := range s.Files() {
		if !jvmBuildFile().MatchString(f.Path) || fixtureFolder().MatchString(f.Path) {
			continue
		}
		content, err := s.Document(f)
		if err != nil {
			return nil, err
		}
		lower := bytes.ToLower(content.Text)
		b.text = append(append(b.text, lower...), '\n')
		if b.open == "" && (unnamedLibraries().Match(lower) || path.Base(f.Path) == "pom.xml" && b.hasOutsideParent(content.Text)) {
			b.open = f.Path
		}
	}
	return b, nil
}

// hasOutsideParent reports whether a POM may inherit dependencies that cannot be read. Sonatype's parent has none.
func (b *jvmBuilds) hasOutsideParent(pom []byte) bool {
	match := mavenParent().FindSubmatch(pom)
	return match != nil && string(match[1]) != "oss-parent" && !slices.ContainsFunc(b.projects, func(p *project.Project) bool { return p.Name == string(match[1]) })
}

// reportUnnamed reports the well-known libraries that a file imports and no build file names.
func (b *jvmBuilds) reportUnnamed(p *pass) {
	switch {
	case len(p.unit.Imports) == 0:
		return
	case !slices.ContainsFunc(b.projects, func(own *project.Project) bool { return project.Holds(own.Dir, p.file.Path) }):
		p.run.limit("dependencies were not checked for %s files that have no manifest above them", p.file.Language)
		return
	case b.open != "":
		p.run.limit("dependencies were not checked for %s, since %s brings in libraries that it does not name", p.file.Language, b.open)
		return
	}
	artifacts, seen := p.dialect.Words["artifacts"], map[int]bool{}
	p.run.limit("dependencies in %s were checked for %d well-known libraries only", p.file.Language, len(artifacts))
	for _, imported := range p.imports() {
		i := slices.IndexFunc(artifacts, func(entry string) bool {
			library, _, _ := strings.Cut(entry, " ")
			return strings.HasPrefix(imported.Specifier+".", library+".")
		})
		if i < 0 || seen[i] || len(imported.Files) > 0 {
			continue
		}
		seen[i] = true
		entry := strings.Fields(artifacts[i])
		library, artifact, signs := entry[0], entry[1], entry[2:]
		if !slices.ContainsFunc(signs, func(word string) bool { return bytes.Contains(b.text, []byte(word)) }) {
			f := p.reportAt(imported.Statement.Start, "%s is imported, and no build file names its library", library).about(library)
			f.Fix = "Declare it, even if another dependency brings it along: " + artifact
		}
	}
}
