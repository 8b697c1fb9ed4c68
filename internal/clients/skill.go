package clients

import (
	"bytes"
	_ "embed"
	"path/filepath"

	"tenon/internal/clients/entry"
	"tenon/internal/failure"
	"tenon/internal/text"
)

// Skill teaches an agent when to use which tool, in the Agent Skills format.
//
//go:embed SKILL.md
var Skill string

// A written skill ends with the version of what precedes, so that any release can tell one that nobody has edited.
const sealStart = "\n<!-- Written by tenon install, which leaves an edited copy alone: "

func sealed(body []byte) []byte {
	return []byte(string(body) + sealStart + text.Version(body) + " -->\n")
}

func isUnedited(skill []byte) bool {
	skill = bytes.ReplaceAll(skill, []byte("\r\n"), []byte("\n")) // git may have converted it
	body, _, _ := bytes.Cut(skill, []byte(sealStart))
	return bytes.Equal(skill, sealed(body))
}

func skillIn(dir string) string { return filepath.Join(dir, entry.Name, "SKILL.md") }

func (p *Plan) addSkill(dir string) error {
	if dir == "" {
		return failure.New(failure.InvalidInput, "%s has no folder for skills here; leave out --skill", p.target.Client.Title)
	}
	f, err := p.target.read(skillIn(dir))
	if err == nil && !p.leavesEdited(f) {
		after := sealed(bytes.ReplaceAll([]byte(Skill), []byte("\r\n"), []byte("\n")))
		p.Changes = append(p.Changes, &Change{file: f, after: after, first: !f.exists, receipt: receiptFor(f, nil)})
	}
	return err
}

func (p *Plan) removeSkill(dir string) {
	if dir == "" {
		return
	}
	f, err := p.target.read(skillIn(dir))
	if err != nil {
		p.Notes = append(p.Notes, "the skill was not looked at: "+err.Error())
	} else if f.exists && !p.leavesEdited(f) {
		c := &Change{file: f, deleted: true, last: true, receipt: p.receipts.find(f.real, nil)}
		c.receipt.Folders = max(1, c.receipt.Folders)
		p.Changes = append(p.Changes, c)
	}
}

func (p *Plan) leavesEdited(f file) bool {
	edited := f.exists && !isUnedited(f.content)
	if edited {
		p.Notes = append(p.Notes, f.path+" is not as Tenon wrote it, and is left alone")
	}
	return edited
}
