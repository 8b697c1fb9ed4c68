package audit

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// Finding is one fault at one place.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Col      int      `json:"col"`
	// Target is the symbol that it is in or about, or else its line.
	Target  string `json:"target"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
	// Fingerprint stays the same while lines are added, removed or indented around it.
	Fingerprint string `json:"fingerprint"`
	// Edit fixes it, if there is one that does.
	Edit        *Edit        `json:"edit,omitempty"`
	Suppression *Suppression `json:"suppression,omitempty"`

	rule   *Rule
	offset uint32
	// owner is the name of the symbol around it, and subject what tells it from
	// others there. identity joins them with the rule.
	owner, subject, identity string
}

// about sets what tells the finding from others of its rule in the same symbol.
func (f *Finding) about(subject string) *Finding {
	f.subject = subject
	return f
}

// settle orders findings by place, drops repeats and gives them their fingerprints.
func settle(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.offset, b.offset), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Message, b.Message))
	})
	findings = slices.CompactFunc(findings, func(a, b Finding) bool {
		return a.File == b.File && a.offset == b.offset && a.Rule == b.Rule && a.Message == b.Message
	})
	seen := map[[2]string]int{}
	for i := range findings {
		f := &findings[i]
		f.identity = f.Rule + "\x00" + f.owner + "\x00" + f.subject
		key := [2]string{f.File, f.identity}
		sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%d", f.File, f.identity, seen[key]))
		f.Fingerprint = fmt.Sprintf("%x", sum[:8])
		seen[key]++
	}
	return findings
}

// Edit is an entry of the edit tool's list.
type Edit struct {
	Op     string `json:"op"`
	Target string `json:"target"`
}
