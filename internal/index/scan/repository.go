package scan

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tenon/internal/git"
	"tenon/internal/text"
)

// repository is what git adds to the ignore rules of one working tree.
type repository struct {
	repo *git.Repo
	// dir is the root-relative top; "" for the root, and for a top above it.
	dir      string
	witness  *Witness
	tracked  []string // root-relative, sorted
	foldCase bool
	// base holds the rules that no folder of the root shows: git's excludes and the .gitignore files above the root.
	base    []layer
	problem string
}

func loadRepository(ctx context.Context, repo *git.Repo, root, dir string) *repository {
	var above []string // the folders from the top down to the root's parent
	inner := ""        // the root as the top sees it
	if relative, err := filepath.Rel(repo.Top, root); err == nil && dir == "" && relative != "." {
		for name := range strings.SplitSeq(filepath.ToSlash(relative), "/") {
			above = append(above, inner)
			inner += name + "/"
		}
	}
	watched := append(repo.SettingsFiles(), repo.IndexFile())
	for _, folder := range above {
		watched = append(watched, filepath.Join(repo.Top, folder, gitIgnoreFile))
	}
	r := &repository{repo: repo, dir: dir, witness: NewWitness(watched...)}
	r.foldCase = repo.IgnoresCase()
	r.base = []layer{{source: "git's exclude files", text: string(repo.Excludes()), strip: len(inside(dir)), prefix: inner}}
	for i, folder := range above {
		source := strings.Repeat("../", len(above)-i) + gitIgnoreFile
		r.base = append(r.base, layer{source: source, text: readIgnoreFile(filepath.Join(repo.Top, folder, gitIgnoreFile)), prefix: inner[len(folder):]})
	}
	// Whoever names an ignored folder as the root wants it indexed.
	if len(above) > 0 && r.ignoresRoot() {
		r.base = nil
	}
	tracked, err := repo.Tracked(ctx)
	if err != nil {
		r.problem = "git's index in " + path.Join(dir, ".git") + " cannot be read, so tracked files that match an ignore rule are left out"
	}
	for _, file := range tracked {
		if file, ok := strings.CutPrefix(file, inner); ok {
			r.tracked = append(r.tracked, inside(dir)+file)
		}
	}
	return r
}

func (r *repository) ignoresRoot() bool {
	for _, l := range r.layers() {
		if l.matcher.Match(l.folded(l.prefix)) {
			return true
		}
	}
	return false
}

func (r *repository) layers() (all layers) {
	for _, l := range r.base {
		l.foldCase = r.foldCase
		all = all.with(l)
	}
	return all
}

// current returns r if its rules still hold, and else its successor.
func (r *repository) current(ctx context.Context, root string) *repository {
	if !r.witness.Changed() {
		return r
	}
	next := loadRepository(ctx, r.repo, root, r.dir)
	if next.foldCase != r.foldCase || next.problem != r.problem || !slices.Equal(next.base, r.base) || !slices.Equal(next.tracked, r.tracked) {
		return next
	}
	r.witness = next.witness
	return r
}

const (
	gitIgnoreFile = ".gitignore"
	maxIgnoreFile = 4 << 20
)

// ownIgnoreFiles also hide tracked files. The weakest come first: those of the servers that Tenon replaces.
var ownIgnoreFiles = [...]string{".cbmignore", ".malongignore", ".tenonignore"}

// HiddenByOwnRule reports whether a skip's detail blames one of the ignore files that include cannot overrule.
func HiddenByOwnRule(detail string) bool {
	return slices.ContainsFunc(ownIgnoreFiles[:], func(name string) bool { return strings.Contains(detail, name) })
}

// readIgnoreFile returns the rules in a regular file. Like git, it does not follow a link.
func readIgnoreFile(abs string) string {
	if found, err := lstat(abs); err != nil || found.kind != regular || found.Size > maxIgnoreFile {
		return ""
	}
	data, err := os.ReadFile(abs)
	if err != nil {
		return ""
	}
	return string(text.Decode(data).Text)
}

// inside returns the prefix of the paths inside a folder.
func inside(dir string) string {
	if dir == "" {
		return ""
	}
	return dir + "/"
}
