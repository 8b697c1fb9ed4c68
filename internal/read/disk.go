package read

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"time"

	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/secret"
	"tenon/internal/target"
	"tenon/internal/text"
	"tenon/internal/workspace"
)

// Bytes is a stretch of a file as it is on disk.
type Bytes struct {
	File   string `json:"file"`
	Size   int    `json:"size"`
	Offset int    `json:"offset"`
	Data   []byte `json:"base64"`
	// Masked says that the bytes of a secret were replaced with "*".
	Masked bool `json:"masked,omitempty"`
}

// DiskRange returns where a place lies among its file's bytes.
func DiskRange(p *target.Place) (start, end int) {
	if p.Kind == target.File {
		return 0, len(p.Document.Raw)
	}
	return p.Document.DiskOffset(p.Start), p.Document.DiskOffset(p.End)
}

// secretReach is more than any secret's length, in any encoding.
const secretReach = 64 << 10

// BytesOf returns the bytes from start to end of a place's file.
func BytesOf(p *target.Place, start, end int, mask bool) Bytes {
	document := p.Document
	result := Bytes{File: p.Path, Size: len(document.Raw), Offset: start, Data: append([]byte{}, document.Raw[start:end]...)}
	if !mask {
		return result
	}
	hide := func(from, to int) {
		if from, to = max(from, start), min(to, end); from < to {
			copy(result.Data[from-start:], bytes.Repeat([]byte("*"), to-from))
			result.Masked = true
		}
	}
	from, to := max(0, start-secretReach), min(len(document.Raw), end+secretReach)
	for _, match := range secret.Find(document.Raw[from:to]) {
		hide(from+match.Start, from+match.End)
	}
	if !document.IsBinary() { // UTF-16 shows its secrets only when decoded
		from, to = document.TextOffset(from), document.TextOffset(to)
		for _, match := range secret.Find(document.Text[from:to]) {
			hide(document.DiskOffset(from+match.Start), document.DiskOffset(from+match.End))
		}
	}
	return result
}

// Stat describes a file or folder. It has no hash, which would be a version of unseen text.
type Stat struct {
	File     string `json:"file"`
	Kind     string `json:"kind"`
	Size     int64  `json:"size"`
	Mode     string `json:"mode"`
	Modified string `json:"modified"`
	// LinkTo is where File leads, if it is a link. The rest describes that.
	LinkTo   string        `json:"link_to,omitempty"`
	Encoding text.Encoding `json:"encoding,omitempty"`
	BOM      bool          `json:"bom,omitempty"`
	Lines    int           `json:"lines,omitempty"`
	LineEnds string        `json:"line_ends,omitempty"`
	Language string        `json:"language,omitempty"`
	// Index says how well the index knows it.
	Index string `json:"index,omitempty"`
}

// longestExamined is the size up to which Stat looks into a file.
const longestExamined = 64 << 20

// StatOf describes what stands at a root-relative path.
func StatOf(s *index.Snapshot, file string) (Stat, error) {
	real, err := s.Root().Resolve(file)
	if err != nil {
		return Stat{}, err
	}
	info, err := os.Lstat(s.Root().Abs(real))
	if err != nil {
		return Stat{}, workspace.Failure(file, err)
	}
	stat := Stat{
		File: file, Kind: kindOf(info.Mode()), Mode: fmt.Sprintf("%04o", info.Mode().Perm()),
		Modified: info.ModTime().UTC().Format(time.RFC3339),
	}
	if real != file {
		stat.LinkTo = real
	}
	if indexed := s.File(real); indexed != nil {
		stat.Language, stat.Index = indexed.Language, indexed.Status.String()
		if indexed.Detail != "" {
			stat.Index += ": " + indexed.Detail
		}
	} else if skip, skipped := s.WhySkipped(real); skipped {
		stat.Index = "skipped: " + skip.Detail
	}
	if !info.Mode().IsRegular() {
		return stat, nil
	}
	stat.Size = info.Size()
	raw, err := s.Root().ReadFile(real, longestExamined)
	if failure.Is(err, failure.TooLarge) {
		return stat, nil
	} else if err != nil {
		return Stat{}, err
	}
	document := text.Decode(raw)
	stat.Encoding, stat.BOM, stat.Lines, stat.LineEnds = document.Encoding, document.HasBOM(), document.LineCount(), lineEnds(document.Text)
	return stat, nil
}

func kindOf(mode fs.FileMode) string {
	switch {
	case mode.IsDir():
		return "folder"
	case mode.IsRegular():
		return "file"
	case mode&fs.ModeSymlink != 0:
		return "link"
	}
	return "special"
}

func lineEnds(content []byte) string {
	switch all, crlf := bytes.Count(content, []byte("\n")), bytes.Count(content, []byte("\r\n")); {
	case all == 0:
		return ""
	case crlf == 0:
		return "lf"
	case crlf == all:
		return "crlf"
	}
	return "mixed"
}

// Folder lists what a folder holds.
type Folder struct {
	Target  string  `json:"target"`
	Total   int     `json:"total"`
	Entries []Child `json:"entries"`
}

// Child is one entry of a folder.
type Child struct {
	Target string `json:"target"`
	Kind   string `json:"kind"`
	Size   int64  `json:"size,omitempty"`
	// Files counts the indexed files in a folder and below.
	Files int `json:"files,omitempty"`
	// Skipped says why the index leaves it out.
	Skipped string `json:"skipped,omitempty"`
}

// List returns a folder's entries by name, less git's own.
func List(p *target.Place) (Folder, error) {
	entries, err := p.Snapshot.Root().ReadDir(p.Path)
	if err != nil {
		return Folder{}, err
	}
	folder := Folder{Target: p.Path}
	for _, entry := range entries {
		if entry.Name() == ".git" {
			continue
		}
		child := Child{Target: path.Join(p.Path, entry.Name()), Kind: kindOf(entry.Type())}
		if entry.IsDir() {
			child.Files = len(p.Snapshot.Under(child.Target))
		} else if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			child.Size = info.Size()
		}
		if skip, skipped := p.Snapshot.WhySkipped(child.Target); skipped && skip.Path == child.Target {
			child.Skipped = skip.Detail
		}
		folder.Entries = append(folder.Entries, child)
	}
	folder.Total = len(folder.Entries)
	return folder, nil
}
