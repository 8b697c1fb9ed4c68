package project_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"tenon/internal/project"
	"tenon/internal/workspace"
)

// monorepo writes the fixture, each file changed by save.
func monorepo(t testing.TB, save func([]byte) []byte) (root *workspace.Root, files []string, archive *txtar.Archive) {
	archive, err := txtar.ParseFile("testdata/monorepo.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for i, file := range archive.Files {
		archive.Files[i].Data, files = save(file.Data), append(files, file.Name)
	}
	slices.Sort(files)
	dir := t.TempDir()
	if files, err := txtar.FS(archive); err != nil || os.CopyFS(dir, files) != nil {
		t.Fatal("cannot write the files: ", err)
	}
	if root, err = workspace.Open(dir, false); err != nil {
		t.Fatal(err)
	}
	return root, files, archive
}

func TestAMonorepoIsTakenApartHoweverItsFilesAreSaved(t *testing.T) {
	for name, save := range map[string]func([]byte) []byte{
		"plain":            bytes.Clone,
		"no last line end": func(data []byte) []byte { return bytes.TrimSuffix(data, []byte("\n")) },
		"CRLF and a BOM": func(data []byte) []byte {
			return append([]byte("\uFEFF"), bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))...)
		},
		"UTF-16": func(data []byte) []byte {
			wide, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(data)
			return wide
		},
	} {
		root, files, archive := monorepo(t, save)
		if got := describe(project.Detect(root, files)); got != string(archive.Comment) {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func describe(projects []*project.Project) string {
	var got strings.Builder
	for _, p := range projects {
		fmt.Fprintf(&got, "%s %s %q %v %v", p.Dir, p.Manager, p.Name, p.Dependencies, p.Tools)
		if p.Parent != nil {
			got.WriteString(" in " + p.Parent.Dir)
		}
		if p.Problem != "" {
			got.WriteString(" unreadable")
		}
		got.WriteString("\n")
	}
	return got.String()
}

// No content of a manifest makes a project vanish.
func FuzzManifests(f *testing.F) {
	root, files, archive := monorepo(f, bytes.Clone)
	want := len(project.Detect(root, files))
	for i, file := range archive.Files {
		f.Add(uint8(i), file.Data)
	}
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		file := archive.Files[int(which)%len(archive.Files)]
		if err := os.WriteFile(root.Abs(file.Name), content, 0o600); err != nil {
			t.Fatal(err)
		}
		defer func() { _ = os.WriteFile(root.Abs(file.Name), file.Data, 0o600) }()
		if got := project.Detect(root, files); len(got) != want {
			t.Errorf("got\n%s", describe(got))
		}
	})
}
