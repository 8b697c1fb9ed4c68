package git

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"tenon/internal/failure"
)

// Difference is a path at which the working tree may differ from a commit.
type Difference struct {
	Path string
	// Blob is the id of the file that the commit has there, or "" if it has none.
	Blob string
}

// IsBlob reports whether id, in either of git's hashes, is that of content.
func IsBlob(id string, content []byte) bool {
	hash := sha256.New()
	if len(id) == 2*sha1.Size {
		hash = sha1.New() // tenon-ignore[crypto-md5] git chose this hash, and it only tells contents apart
	}
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil)) == id
}

// commit returns the id of a revision, or for "REV...", of where HEAD branched from REV.
func (r *Repo) commit(ctx context.Context, revision string) (string, error) {
	name, branched := strings.CutSuffix(strings.Replace(revision, "...HEAD", "...", 1), "...")
	id, err := r.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	if err == nil && branched {
		id, err = r.Run(ctx, "merge-base", string(bytes.TrimSpace(id)), "HEAD")
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", failure.New(failure.NotFound, "git knows no commit %q", revision)
	}
	return string(bytes.TrimSpace(id)), err
}

// Differences compares a folder of the working tree, untracked files included,
// with a revision. Paths are relative to that folder. It reads the whole of no
// file that git's index shows to be unchanged.
func (r *Repo) Differences(ctx context.Context, revision, folder string) ([]Difference, error) {
	id, err := r.commit(ctx, revision)
	if err != nil {
		return nil, err
	}
	changed, err := r.Run(ctx, "diff-index", "--raw", "--no-renames", "--no-abbrev", "-z", id, "--", folder)
	if err != nil {
		return nil, err
	}
	untracked, err := r.Run(ctx, "ls-files", "--others", "--exclude-standard", "-z", "--", folder)
	if err != nil {
		return nil, err
	}
	var differences []Difference
	seen := map[string]bool{"": true}
	add := func(path, blob string) {
		if !seen[path] {
			seen[path] = true
			differences = append(differences, Difference{strings.TrimPrefix(path, folder+"/"), blob})
		}
	}
	// Each entry is ":OLDMODE NEWMODE OLDID NEWID STATUS" and a path.
	for entry := range slices.Chunk(strings.Split(string(changed), "\x00"), 2) {
		if fields := strings.Fields(entry[0]); len(entry) == 2 && len(fields) == 5 && strings.HasPrefix(fields[0], ":100") {
			add(entry[1], fields[2])
		} else if len(entry) == 2 {
			add(entry[1], "")
		}
	}
	for path := range strings.SplitSeq(string(untracked), "\x00") {
		add(path, "")
	}
	return differences, nil
}

// Blobs returns the contents of blobs, by id, as they are stored.
func (r *Repo) Blobs(ctx context.Context, ids []string) (map[string][]byte, error) {
	contents := map[string][]byte{}
	if len(ids) == 0 {
		return contents, nil
	}
	out, err := r.run(ctx, hardening, []string{"cat-file", "--batch"}, strings.Join(ids, "\n")+"\n")
	// Each is a line "ID blob SIZE", the content and a line end.
	for err == nil && len(out) > 0 {
		header, rest, _ := bytes.Cut(out, []byte("\n"))
		fields := strings.Fields(string(header))
		size, badSize := strconv.Atoi(fields[len(fields)-1])
		if badSize != nil || size < 0 || size >= len(rest) {
			return nil, failure.New(failure.IO, "git cannot read a file of that commit: %s", header)
		}
		contents[fields[0]], out = rest[:size:size], rest[size+1:]
	}
	return contents, err
}
