package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// change is something that happens to the project. It is given the disk as it is, and a function on it to work on.
type change struct {
	name  string
	apply func(r *sharing, ctx context.Context, d *disk, function string) error
}

var changes = []change{
	{"renames by an editor that keep size and time", (*sharing).renameOutside},
	{"renames by a server", (*sharing).renameInside},
	{"renames by a server that is killed meanwhile", (*sharing).renameAndKill},
	{"added calls", (*sharing).repeatCall},
	{"files deleted and restored", (*sharing).deleteAndRestore},
	{"rewrites of a third of the files", (*sharing).reformat},
	{"branch switches", (*sharing).switchBranch},
}

var branches = []string{"main", "red", "blue"}

// newName returns a name that no branch has had, of the same length as every other.
func (r *sharing) newName() string {
	r.renames++
	return firstName(r.project.files, r.renames)
}

func (r *sharing) renameOutside(_ context.Context, d *disk, function string) error {
	for path, source := range d.renamed(function, r.newName()) {
		if source == d.sources[path] {
			continue
		}
		file := filepath.Join(r.root, path)
		before, err := os.Stat(file)
		if err != nil {
			return err
		}
		if err := errors.Join(writeFile(r.root, path, source), os.Chtimes(file, before.ModTime(), before.ModTime())); err != nil {
			return err
		}
	}
	return nil
}

func rename(ctx context.Context, v *server, target, to string) error {
	return v.call(ctx, "edit", args{"edits": []args{{"op": "rename", "target": target, "to": to}}}, new(any))
}

func (r *sharing) renameInside(ctx context.Context, d *disk, function string) error {
	to, start := r.newName(), time.Now()
	if err := rename(ctx, pick(r.random, r.running), d.target(function), to); err != nil {
		return err
	}
	r.renameTime = time.Since(start)
	return r.expectOneOf(d.renamed(function, to))
}

// renameAndKill expects all of the rename or none, once another server has answered a call.
func (r *sharing) renameAndKill(ctx context.Context, d *disk, function string) (err error) {
	to, victim := r.newName(), r.survivors()+r.random.IntN(len(r.running)-r.survivors())
	v, answer := r.running[victim], make(chan error)
	go func() { answer <- rename(ctx, v, d.target(function), to) }()
	time.Sleep(time.Duration(r.random.Float64() * float64(r.renameTime)))
	r.spent += v.kill()
	allowed := []map[string]string{d.renamed(function, to)}
	if <-answer != nil {
		allowed = append(allowed, d.sources)
	}
	if err := askDeclaration(ctx, r.running[0], r.still, stillName); err != nil {
		return err
	}
	if err := r.expectOneOf(allowed...); err != nil {
		return err
	}
	next, err := r.serve(ctx)
	if err == nil {
		r.running[victim] = next
	}
	return err
}

func (r *sharing) expectOneOf(allowed ...map[string]string) error {
	d, err := readDisk(r.root)
	if err == nil && !slices.ContainsFunc(allowed, func(sources map[string]string) bool { return maps.Equal(sources, d.sources) }) {
		return errors.New("the files are not as the rename should have left them")
	}
	return err
}

// repeatCall doubles the first call of a function.
func (r *sharing) repeatCall(_ context.Context, d *disk, function string) error {
	if len(d.called[function]) == 0 {
		return nil
	}
	at := d.called[function][0]
	lines := strings.Split(d.sources[at.File], "\n")
	return writeFile(r.root, at.File, strings.Join(slices.Insert(lines, at.Line, lines[at.Line-1]), "\n"))
}

// deleteAndRestore deletes a function's file, and writes those that were missing as they first were.
func (r *sharing) deleteAndRestore(_ context.Context, d *disk, function string) error {
	err := os.Remove(filepath.Join(r.root, d.declared[function].File))
	for file := range r.project.files {
		if path := r.project.path(file); d.sources[path] == "" {
			err = errors.Join(err, writeFile(r.root, path, r.project.source(file)))
		}
	}
	return err
}

// reformat moves the lines of many files, and gives each a content that no index has seen.
func (r *sharing) reformat(_ context.Context, d *disk, _ string) (err error) {
	for _, path := range d.paths {
		if r.random.IntN(3) > 0 || r.still.sources[path] != "" {
			continue
		}
		mark, source := commentMark(path), d.sources[path]
		if strings.HasPrefix(source, mark) {
			_, source, _ = strings.Cut(source, "\n")
		}
		heading := fmt.Sprint(mark, r.random.Uint64(), strings.Repeat("\n", 2+r.random.IntN(3)))
		err = errors.Join(err, writeFile(r.root, path, heading+strings.TrimLeft(source, "\n")))
	}
	return err
}

func (r *sharing) switchBranch(ctx context.Context, _ *disk, _ string) error {
	if err := r.commit(ctx); err != nil {
		return err
	}
	return r.git(ctx, "switch", "--discard-changes", pick(r.random, branches))
}

func (r *sharing) commit(ctx context.Context) error {
	return errors.Join(r.git(ctx, "add", "--all"), r.git(ctx, "commit", "--allow-empty", "--message=Save"))
}

func (r *sharing) git(ctx context.Context, arguments ...string) error {
	settings := []string{"-C", r.root, "-c", "user.name=soak", "-c", "user.email=soak@localhost", "-c", "gc.auto=0"}
	command := exec.CommandContext(ctx, "git", append(settings, arguments...)...)
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("git %v: %w: %s", arguments, err, output)
	}
	return nil
}
