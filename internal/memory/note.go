package memory

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"tenon/internal/failure"
	"tenon/internal/secret"
)

// Note is what one version of a record says. Its JSON form is stored and exported.
type Note struct {
	Kind string `json:"kind"`
	// Title is empty only in an imported record; see Heading.
	Title   string   `json:"title,omitempty"`
	Summary string   `json:"summary,omitempty"`
	Content string   `json:"content"`
	Tags    []string `json:"tags,omitempty"`
	Pinned  bool     `json:"pinned,omitempty"`
	// Applicability holds conditions such as "os=linux".
	Applicability []string `json:"applicability,omitempty"`
	Anchors       []Anchor `json:"anchors,omitempty"`
}

// Kinds lists the kinds of note, the default first.
var Kinds = []string{"fact", "decision", "preference", "procedure", "solution", "summary"}

// conditionNames are what applicability can depend on.
var conditionNames = []string{"os", "arch", "toolchain", "marker"}

const (
	maxLabelBytes   = 500
	maxSummaryBytes = 2000
	maxContentBytes = 64 << 10
	maxListLength   = 32
)

// Heading is the title, or else the first line of what the note says.
func (n *Note) Heading() string {
	line, _, _ := strings.Cut(strings.TrimSpace(cmp.Or(n.Title, n.Summary, n.Content)), "\n")
	return strings.TrimSpace(line)
}

// fingerprint is the same for notes that say the same under the same title.
func (n *Note) fingerprint() string {
	said := strings.ReplaceAll(n.Title+"\x00"+strings.TrimSpace(n.Content), "\r\n", "\n")
	sum := sha256.Sum256([]byte(norm.NFC.String(said)))
	return hex.EncodeToString(sum[:12])
}

// Draft is a note as a caller writes it. Where it replaces a note, what is empty
// or nil stays as it was; a list that is empty but not nil is cleared.
type Draft struct {
	Kind          string   `json:"kind,omitzero"`
	Title         string   `json:"title,omitzero"`
	Summary       string   `json:"summary,omitzero"`
	Content       string   `json:"content,omitzero"`
	Tags          []string `json:"tags,omitzero"`
	Pinned        *bool    `json:"pinned,omitzero"`
	Applicability []string `json:"applicability,omitzero"`
	// Anchors are targets.
	Anchors []string `json:"anchors,omitzero"`
}

func (d Draft) isEmpty() bool { return string(encode(d)) == "{}" }

func (d Draft) check() error {
	if d.Kind != "" && !slices.Contains(Kinds, d.Kind) {
		return invalid("kind must be one of %s", strings.Join(Kinds, ", "))
	}
	if strings.ContainsAny(strings.TrimSpace(d.Title), "\r\n") {
		return invalid("title must be one line")
	}
	return cmp.Or(
		checkText("title", maxLabelBytes, d.Title),
		checkText("summary", maxSummaryBytes, d.Summary),
		checkText("content", maxContentBytes, d.Content),
		checkText("tags", maxLabelBytes, d.Tags...),
		checkText("applicability", maxLabelBytes, d.Applicability...),
		checkText("anchors", maxSummaryBytes, d.Anchors...),
		checkConditions(d.Applicability),
	)
}

// checkText guards everything that a caller can have stored, since nothing is ever deleted.
func checkText(name string, limit int, values ...string) error {
	if len(values) > maxListLength {
		return failure.New(failure.TooLarge, "%s has %d entries; the most is %d", name, len(values), maxListLength)
	}
	for _, value := range values {
		if len(value) > limit {
			return failure.New(failure.TooLarge, "%s has %d bytes; the most is %d", name, len(value), limit)
		}
		if found := secret.Find([]byte(value)); len(found) > 0 {
			return invalid("%s holds a secret (%s), so nothing was stored; say where the secret is kept instead", name, found[0].Kind)
		}
	}
	return nil
}

func checkConditions(conditions []string) error {
	for _, condition := range conditions {
		if name, value, _ := strings.Cut(condition, "="); !slices.Contains(conditionNames, name) || strings.TrimSpace(value) == "" {
			return invalid("applicability takes NAME=value, where NAME is one of %s", strings.Join(conditionNames, ", "))
		}
	}
	return nil
}

// over returns a note with the draft's changes. anchors are those of d.Anchors.
func (d Draft) over(n Note, anchors []Anchor) *Note {
	n.Kind = cmp.Or(d.Kind, n.Kind, Kinds[0])
	n.Title = cmp.Or(strings.TrimSpace(d.Title), n.Title)
	if d.Summary != "" {
		n.Summary = strings.TrimSpace(d.Summary)
	}
	if strings.TrimSpace(d.Content) != "" {
		n.Content = d.Content
	}
	if d.Tags != nil {
		n.Tags = sortedSet(d.Tags)
	}
	if d.Pinned != nil {
		n.Pinned = *d.Pinned
	}
	if d.Applicability != nil {
		n.Applicability = sortedSet(d.Applicability)
	}
	if d.Anchors != nil {
		n.Anchors = anchors
	}
	return &n
}

func sortedSet(values []string) (set []string) {
	for _, value := range values {
		if value = strings.TrimSpace(value); value != "" {
			set = append(set, value)
		}
	}
	slices.Sort(set)
	return slices.Compact(set)
}
