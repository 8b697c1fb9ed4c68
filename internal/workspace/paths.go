package workspace

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"tenon/internal/failure"
	"tenon/internal/secret"
)

// Rel turns a caller's spelling of a path into a root-relative one. It accepts
// relative and absolute paths, file URLs, backslashes, a root reached through a
// link, and, where the file system ignores them, other letter cases. The path
// need not exist. Links inside the root are left for [Root.Resolve].
func (r *Root) Rel(spelling string) (string, error) {
	if strings.ContainsRune(spelling, 0) {
		return "", failure.New(failure.InvalidInput, "a path cannot hold a NUL character")
	}
	name := fromFileURL(spelling)
	if filepath.Separator != '\\' && strings.Contains(name, `\`) {
		if _, err := os.Lstat(r.Abs(path.Clean("/" + name))); err != nil {
			name = strings.ReplaceAll(name, `\`, "/")
		}
	}
	if !filepath.IsAbs(name) {
		if filepath.VolumeName(name) != "" || strings.HasPrefix(filepath.ToSlash(name), "/") || hasDriveLetter(name) {
			return "", r.outside(spelling)
		}
		name = filepath.Join(r.path, name)
	}
	rel, inside := r.locate(filepath.Clean(name))
	if !inside {
		return "", r.outside(spelling)
	}
	if r.foldCase {
		rel = spellAsOnDisk(r.path, rel)
	}
	return rel, nil
}

func fromFileURL(spelling string) string {
	if !strings.HasPrefix(spelling, "file://") {
		return spelling
	}
	u, err := url.Parse(spelling)
	if err != nil || u.Host != "" && u.Host != "localhost" {
		return spelling
	}
	if name := strings.TrimPrefix(u.Path, "/"); hasDriveLetter(name) {
		return name
	}
	return u.Path
}

func hasDriveLetter(name string) bool {
	return len(name) > 2 && name[1] == ':' && name[2] == '/'
}

// locate finds a clean absolute path in the root, by whichever of its ancestors
// leads there.
func (r *Root) locate(abs string) (string, bool) {
	if rel, inside := r.below(abs); inside {
		return rel, true
	}
	var ancestors []string
	for dir := abs; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		ancestors = append(ancestors, dir)
	}
	rootInfo, err := os.Stat(r.path)
	if err != nil {
		return "", false
	}
	for _, dir := range slices.Backward(ancestors) {
		real, err := filepath.EvalSymlinks(dir)
		if err != nil {
			break
		}
		if info, err := os.Stat(real); err == nil && os.SameFile(info, rootInfo) {
			real = r.path
		}
		if rel, inside := r.below(filepath.Join(real, abs[len(dir):])); inside {
			return rel, true
		}
	}
	return "", false
}

// below is the lexical test of an absolute path.
func (r *Root) below(abs string) (string, bool) {
	rel, err := filepath.Rel(r.path, abs)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// spellAsOnDisk respells the existing part of a slash path below dir, on a file
// system that ignores case, so that one file has one name.
func spellAsOnDisk(dir, rel string) string {
	parts := strings.Split(rel, "/")
	for i, part := range parts {
		entries, err := os.ReadDir(dir)
		if err != nil {
			break
		}
		if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == part }) {
			wanted, err := os.Lstat(filepath.Join(dir, part))
			if err != nil {
				break
			}
			for _, entry := range entries {
				if strings.EqualFold(norm.NFC.String(entry.Name()), norm.NFC.String(part)) {
					parts[i] = entry.Name()
					break
				}
				// A Windows short name, such as GIT~1, is known only by its identity.
				if info, err := entry.Info(); strings.Contains(part, "~") && err == nil && os.SameFile(info, wanted) {
					parts[i] = entry.Name()
				}
			}
		}
		dir = filepath.Join(dir, parts[i])
	}
	return strings.Join(parts, "/")
}

const maxLinks = 40

// Resolve follows every link in a root-relative path and returns where it
// leads, root-relative again. The path need not exist. It fails with
// outside_root or path_blocked if the path, or where it leads, is off limits.
func (r *Root) Resolve(rel string) (string, error) { return r.resolve(rel, true) }

// ResolveEntry is [Root.Resolve] for removing or moving: a link at the end of
// the path is itself the result.
func (r *Root) ResolveEntry(rel string) (string, error) { return r.resolve(rel, false) }

func (r *Root) resolve(rel string, followLast bool) (string, error) {
	if !filepath.IsLocal(filepath.FromSlash(rel)) {
		return "", r.outside(rel)
	}
	at, pending := r.path, strings.Split(rel, "/")
	links, isDir := 0, true
	for len(pending) > 0 {
		next := filepath.Join(at, pending[0])
		pending = pending[1:]
		info, err := os.Lstat(next)
		isDir = err == nil && info.IsDir()
		// Windows reports junctions as irregular.
		if err != nil || info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 || len(pending) == 0 && !followLast {
			at = next
			continue
		}
		destination, err := os.Readlink(next)
		if err != nil {
			at = next
			continue
		}
		if links++; links > maxLinks {
			return "", failure.New(failure.IO, "%s: too many links", rel)
		}
		if volume := filepath.VolumeName(destination); filepath.IsAbs(destination) {
			at, destination = volume+string(filepath.Separator), destination[len(volume):]
		}
		pending = append(strings.Split(filepath.ToSlash(destination), "/"), pending...)
	}
	real, inside := r.below(at)
	if !inside {
		return "", failure.New(failure.OutsideRoot, "%s is a link that leads out of the root %s", rel, r.path)
	}
	if links > 0 && r.foldCase {
		real = spellAsOnDisk(r.path, real)
	}
	for _, name := range []string{rel, real} {
		if reason := Blocked(name, isDir); reason != "" {
			return "", failure.New(failure.PathBlocked, "%s is off limits: %s", rel, reason)
		}
	}
	return real, checkEndings(path.Clean(rel))
}

// checkEndings refuses a name whose end Windows would drop, so that one file has one name.
func checkEndings(rel string) error {
	if runtime.GOOS != "windows" || rel == "." {
		return nil
	}
	for part := range strings.SplitSeq(rel, "/") {
		if asFileSystemReads(part) != part {
			return failure.New(failure.InvalidInput, "%s: on Windows a name cannot end in a dot or a space", rel)
		}
	}
	return nil
}

// Blocked returns why a root-relative path is off limits by its name, or "".
func Blocked(rel string, isDir bool) string {
	last := ""
	for part := range strings.SplitSeq(rel, "/") {
		if last = asFileSystemReads(part); strings.EqualFold(last, ".git") {
			return "it belongs to git"
		}
	}
	if !isDir && secret.SensitiveFile(last) {
		return "it holds credentials"
	}
	return ""
}

// asFileSystemReads drops what the platform ignores in a name.
func asFileSystemReads(name string) string {
	switch runtime.GOOS {
	case "windows":
		return strings.TrimRight(name, ". ")
	case "darwin":
		return strings.Map(func(r rune) rune {
			if r >= 0x200C && r <= 0x200F || r >= 0x202A && r <= 0x202E || r >= 0x206A && r <= 0x206F || r == 0xFEFF {
				return -1
			}
			return r
		}, name)
	}
	return name
}

func (r *Root) outside(spelling string) error {
	return failure.New(failure.OutsideRoot, "%s is outside the root %s", spelling, r.path)
}
