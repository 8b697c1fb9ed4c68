package project_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"tenon/internal/project"
	"tenon/internal/workspace"
)

func TestAMonorepoIsTakenApart(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/monorepo.txtar")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if files, err := txtar.FS(archive); err != nil || os.CopyFS(dir, files) != nil {
		t.Fatal("cannot write the files: ", err)
	}
	var files []string
	for _, file := range archive.Files {
		files = append(files, file.Name)
	}
	slices.Sort(files)
	root, err := workspace.Open(dir, false)
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for _, p := range project.Detect(root, files) {
		fmt.Fprintf(&got, "%s %s %q %v %v", p.Dir, p.Manager, p.Name, p.Dependencies, p.Tools)
		if p.Parent != nil {
			got.WriteString(" in " + p.Parent.Dir)
		}
		if p.Problem != "" {
			got.WriteString(" unreadable")
		}
		got.WriteString("\n")
	}
	if got.String() != string(archive.Comment) {
		t.Errorf("got\n%s", &got)
	}
}
