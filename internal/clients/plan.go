package clients

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"tenon/internal/clients/entry"
	"tenon/internal/failure"
	"tenon/internal/journal"
	"tenon/internal/workspace"
)

// Server is what an entry starts.
type Server struct {
	Program string
	// Chosen says that the user named the program.
	Chosen bool
	// Flags follow "serve". They replace an entry's flags of the same names; its others stay.
	Flags []string
	// Skill adds the skill file.
	Skill bool
}

// Plan is what installing or uninstalling would do. Making one writes nothing.
type Plan struct {
	Changes []*Change
	// Command is the installed entry's program and arguments.
	Command []string
	Notes   []string

	target   Target
	receipts Receipts
}

// Change is what becomes of one file.
type Change struct {
	file
	after   []byte
	deleted bool
	// first marks a file's first entry, whose receipt is to be kept, and last the end of it.
	first, last bool
	receipt     receipt
}

// Path returns the file's name.
func (c *Change) Path() string { return c.path }

// Action returns "created", "changed", "deleted" or "unchanged".
func (c *Change) Action() string {
	switch {
	case c.deleted:
		return "deleted"
	case !c.exists:
		return "created"
	case bytes.Equal(c.content, c.after):
		return "unchanged"
	}
	return "changed"
}

// Install plans to add the entry, or to bring it up to date.
func (t Target) Install(server Server, receipts Receipts) (*Plan, error) {
	where, err := t.place()
	if err != nil {
		return nil, err
	}
	holders, err := t.holders(where)
	if err != nil {
		return nil, err
	}
	p := &Plan{target: t, receipts: receipts}
	for _, s := range holders {
		if err := p.update(s, server); err != nil {
			return nil, s.refusal(err)
		}
	}
	if len(holders) == 0 {
		err = p.add(where.files[max(0, slices.IndexFunc(where.files, exists))], server)
	}
	if err != nil {
		return nil, err
	}
	if t.Project != "" && filepath.IsAbs(p.Command[0]) {
		p.Notes = append(p.Notes, "the entry names a path on this machine; for a file that others share, add --command tenon")
	}
	if server.Skill {
		err = p.addSkill(where.skills)
	}
	p.noteHardLinks()
	return p, err
}

func (p *Plan) noteHardLinks() {
	for _, c := range p.Changes {
		if c.Action() != "unchanged" && journal.HardLinked(c.real) {
			p.Notes = append(p.Notes, fmt.Sprintf(journal.HardLinkNote, c.path))
		}
	}
}

func (p *Plan) add(path string, server Server) error {
	client := p.target.Client
	f, err := p.target.read(path)
	if err != nil {
		return err
	}
	p.Command = slices.Concat([]string{server.Program, "serve"}, server.Flags)
	if p.target.Project != "" {
		p.suitProject()
	}
	after, err := entry.Add(client.format, f.content, slices.Concat(client.fixed, client.fieldsFor(p.Command)))
	if err != nil {
		return f.refusal(err)
	}
	left, err := entry.Remove(client.format, after)
	p.Changes = append(p.Changes, &Change{file: f, after: after, first: true, receipt: receiptFor(f, left)})
	return f.refusal(err)
}

func (p *Plan) suitProject() {
	client := p.target.Client
	namesRoot := func(word string) bool { return settingOf(word) == "--workspace" || settingOf(word) == "--read-root" }
	if client.projectVariable != "" && !slices.ContainsFunc(p.Command, namesRoot) {
		p.Command = append(p.Command, "--workspace", client.projectVariable)
	}
	if client.firstUse != "" {
		p.Notes = append(p.Notes, fmt.Sprintf("%s starts a project's server only once you %s", client.Title, client.firstUse))
	}
}

func (p *Plan) update(s settings, server Server) error {
	old := commandLine(s.entry)
	if len(old) < 2 || old[1] != "serve" {
		return failure.New(failure.AlreadyExists, "its server %s is not a plain `tenon serve`; to replace it, run this with --uninstall first", entry.Name)
	}
	// Others may share a project's file, so a name that finds this same binary stays.
	if found, err := exec.LookPath(old[0]); err == nil && p.target.Project != "" && !server.Chosen && sameFile(found, server.Program) {
		server.Program = old[0]
	}
	p.Command = slices.Concat([]string{server.Program, "serve"}, mergeFlags(old[2:], server.Flags))
	after, err := entry.Set(p.target.Client.format, s.content, p.target.Client.fieldsFor(p.Command))
	p.Changes = append(p.Changes, &Change{file: s.file, after: after})
	return err
}

// Uninstall plans to remove the entry and the skill.
func (t Target) Uninstall(receipts Receipts) (*Plan, error) {
	where, err := t.place()
	if err != nil {
		return nil, err
	}
	holders, err := t.holders(where)
	if err != nil {
		return nil, err
	}
	p := &Plan{target: t, receipts: receipts}
	p.removeSkill(where.skills)
	for _, s := range holders {
		left, err := entry.Remove(t.Client.format, s.content)
		if err != nil {
			return nil, s.refusal(err)
		}
		c := &Change{file: s.file, last: true, receipt: receipts.find(s.real, left)}
		c.after, c.deleted = c.receipt.restore(left), c.receipt.Created
		p.Changes = append(p.Changes, c)
	}
	p.noteHardLinks()
	return p, nil
}

// Apply makes the changes, each whole or not at all. It stops at the first that fails.
func (p *Plan) Apply() error {
	for i, c := range p.Changes {
		if err := p.apply(c); err != nil {
			if i > 0 {
				return failure.New(failure.From(err).Code, "%w; %s is done", err, p.Changes[i-1].path)
			}
			return err
		}
	}
	return nil
}

func (p *Plan) apply(c *Change) error {
	if c.Action() == "unchanged" {
		return nil
	}
	// A user's settings come to hold keys; a project's are for all who can read it.
	fileMode, folderMode := 0o600, os.FileMode(0o700)
	if p.target.Project != "" {
		fileMode, folderMode = journal.DefaultMode, os.ModePerm
	}
	var old, now journal.State
	if c.exists {
		old = journal.State{Kind: journal.File, Content: c.content}
	} else if err := os.MkdirAll(filepath.Dir(c.real), folderMode); err != nil {
		return failure.New(failure.IO, "%s cannot be created: %w", c.path, err)
	}
	if !c.deleted {
		now = journal.State{Kind: journal.File, Mode: fileMode, Content: c.after}
	}
	if err := journal.ReplaceUnrecorded(c.real, old, now); err != nil {
		return workspace.Failure(c.path, err)
	}
	for dir, n := filepath.Dir(c.real), c.receipt.Folders; c.deleted && n > 0 && os.Remove(dir) == nil; n-- {
		dir = filepath.Dir(dir)
	}
	if c.first {
		p.receipts.keep(c.real, c.receipt)
	} else if c.last {
		p.receipts.drop(c.real)
	}
	return nil
}
