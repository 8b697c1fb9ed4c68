package main

import (
	"context"
	"fmt"
	"maps"
	"strings"
)

// patch has the server add a line that names an unknown function, below the declaration of name.
func (s *soak) patch(ctx context.Context, v *server, d *disk, name string) error {
	at, unknown := d.declared[name], firstName(s.files, 0)
	line := strings.Split(d.sources[at.File], "\n")[at.Line-1] + "\n"
	added := line + "    " + commentMark(at.File) + "see other." + unknown + "\n"
	if err := v.call(ctx, "edit", args{"edits": []args{{"op": "patch", "target": at.File, "old": line, "text": added}}}, new(any)); err != nil {
		return err
	}
	want := maps.Clone(d.sources)
	want[at.File] = strings.Replace(want[at.File], line, added, 1)
	d.become(want)
	return askText(ctx, v, d, unknown)
}

func (s *soak) renameAndAsk(ctx context.Context, v *server, d *disk, name string) error {
	to := firstName(s.files, 1)
	if err := rename(ctx, v, d.target(name), to); err != nil {
		return err
	}
	d.become(d.renamed(name, to))
	return askReferences(ctx, v, d, to)
}

// denseFiles have about a node for each byte. Those of 8 MB are beyond a parser's memory, and the others just within it.
var denseFiles = []struct {
	extension, head, unit, tail string
	size                        int
}{
	{"ts", "t = [", "1,", "]", 8 * megabyte},
	{"py", "", "a.b(c)\n", "", 8 * megabyte},
	{"go", "package dense\nvar t = []int{", "1,", "}", 8 * megabyte},
	{"ts", "t = [", "2,", "]", 2 * megabyte},
	{"py", "t = [", "2,", "]", 2 * megabyte},
	{"go", "package dense\nvar u = []int{", "2,", "}", 2 * megabyte},
}

func (s *soak) addDenseFiles(ctx context.Context, v *server, d *disk, name string) error {
	for i, f := range denseFiles {
		source := f.head + strings.Repeat(f.unit, (f.size-100)/len(f.unit)) + f.tail + "\n"
		if err := writeFile(s.root, fmt.Sprintf("dense/f%d.%s", i, f.extension), source); err != nil {
			return err
		}
	}
	if err := v.insist(ctx, "admin", args{"action": "reindex"}, new(any)); err != nil {
		return err
	}
	return askDeclaration(ctx, v, d, name)
}
