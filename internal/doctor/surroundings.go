package doctor

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tenon/internal/clients"
	"tenon/internal/config"
	"tenon/internal/git"
	"tenon/internal/workspace"
)

// settings checks the variables that keep a server from starting, or a tool from working.
func (e *examination) settings() {
	if _, err := config.CacheDays(); err != nil {
		e.fault(Degraded, "settings", fmt.Sprintf("cleanup is refused: %v", err), "")
	}
	_, idleErr := config.IdleAfter()
	_, graceErr := config.ShutdownGrace()
	for _, err := range []error{idleErr, graceErr} {
		if err != nil {
			e.fault(Broken, "settings", fmt.Sprintf("the server does not start: %v", err), "")
		}
	}
}

func (e *examination) roots(ctx context.Context, failed error) {
	switch {
	case failed != nil:
		e.fault(Broken, "root", fmt.Sprintf("the server does not start: %v", failed), "correct --workspace or --read-root")
	case len(e.host.Roots()) == 0:
		e.fault(Degraded, "root", "there is none here, so each call must name its project with workspace", "start Tenon in a project, or pass --workspace")
	}
	for _, root := range e.host.OpenRoots() {
		e.root(root)
		if _, err := config.Load(root.Path()); err != nil {
			e.fault(Degraded, "settings", fmt.Sprintf("%v; the defaults are used instead", err), "")
		}
		e.rootData(ctx, root.Path())
	}
}

func (e *examination) root(root *workspace.Root) {
	_, readErr := os.ReadDir(root.Path())
	switch _, writeErr := config.CheckWritable(root.Path()); {
	case readErr != nil:
		e.fault(Broken, "root", readErr.Error(), "")
	case !root.Writable():
		e.ok("root", "%s, read-only", root.Path())
	case writeErr != nil:
		e.fault(Degraded, "root", fmt.Sprintf("%v: edits there may fail", writeErr), "make it writable, or pass it as --read-root")
	default:
		e.ok("root", "%s, writable", root.Path())
	}
}

func (e *examination) git(ctx context.Context) {
	const loss = "questions about revisions, and edits in a worktree, are refused"
	version, err := git.Version(ctx)
	if err != nil {
		e.fault(Degraded, "git", fmt.Sprintf("%v: %s", err, loss), "install git 2.31 or later")
		return
	}
	sound := true
	for _, root := range e.host.Roots() {
		if repo := git.Find(root); repo != nil {
			if _, err := repo.Run(ctx, "rev-parse", "--git-dir"); err != nil {
				sound = false
				cause, advice, _ := strings.Cut(err.Error(), "\n")
				e.fault(Degraded, "git", fmt.Sprintf("%s fails in %s, so %s: %s", version, repo.Top, loss, cause), strings.Join(strings.Fields(advice), " "))
			}
		}
	}
	if sound {
		e.ok("git", "%s", version)
	}
}

func (e *examination) clients() {
	before := len(e.Checks)
	for _, client := range clients.All {
		for _, project := range append([]string{""}, e.host.Roots()...) {
			e.client(clients.Target{Client: client, System: clients.ThisSystem(), Project: project})
		}
	}
	if len(e.Checks) == before {
		e.ok("client", "none has an entry; `tenon install CLIENT` adds one")
	}
}

// client looks for the entries' programs, and starts none: a project's entry is untrusted.
func (e *examination) client(target clients.Target) {
	name := target.Client.Name
	install := "tenon install " + name
	if target.Project != "" {
		install += " --scope project"
	}
	entries, err := target.Installed()
	if err != nil {
		e.fault(Degraded, "client", fmt.Sprintf("%s: its settings cannot be read: %v", name, err), "")
	}
	for _, entry := range entries {
		if entry.Command == nil {
			e.ok("client", "%s: %s has an entry without a command, which was not checked", name, entry.File)
			continue
		}
		switch program := entry.Command[0]; {
		case strings.ContainsAny(program, "${"):
			e.ok("client", "%s: %s starts %s, which holds a variable and was not checked", name, entry.File, program)
		case !canStart(program, target.Project):
			e.fault(Broken, "client", fmt.Sprintf("%s: %s starts %s, which is missing or not executable", name, entry.File, program), "run `"+install+"`")
		default:
			e.arguments(name, entry, install)
		}
	}
}

// arguments checks those of an entry. Another program than this one may accept more.
func (e *examination) arguments(client string, entry clients.Installed, install string) {
	var err error
	if len(entry.Command) > 1 && entry.Command[1] == "serve" {
		err = e.rehearse(entry.Command[1:])
	}
	if err == nil {
		e.ok("client", "%s: %s starts %s", client, entry.File, entry.Command[0])
		return
	}
	status := Degraded
	if clients.IsThisProgram(entry.Command[0]) {
		status = Broken
	}
	e.fault(status, "client", fmt.Sprintf("%s: with the arguments in %s, this Tenon does not start: %v", client, entry.File, err),
		fmt.Sprintf("correct them there, or run `%s --uninstall` and install again", install))
}

func canStart(program, project string) bool {
	if project != "" && !filepath.IsAbs(program) && filepath.Base(program) != program {
		program = filepath.Join(project, program)
	}
	_, err := exec.LookPath(program)
	return err == nil
}
