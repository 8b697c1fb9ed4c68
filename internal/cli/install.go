package cli

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"tenon/internal/clients"
	"tenon/internal/failure"
	"tenon/internal/secret"
)

type installFlags struct {
	scope, program           string
	dryRun, uninstall, skill bool
}

func (a *app) installCommand() *cobra.Command {
	var given installFlags
	command := &cobra.Command{
		Use:   "install CLIENT",
		Short: "Add Tenon to an MCP client's settings, or take it out",
		Long: "Add Tenon to an MCP client's settings, or take it out. Nothing else in the file changes.\n" +
			"CLIENT is one of " + strings.Join(clients.Names(), ", ") + ".\nThe global flags, such as --profile and --workspace, go into the entry.",
		Example:   "  tenon install claude-code --skill\n  tenon install cursor --scope project --profile read --dry-run\n  tenon install codex --uninstall",
		ValidArgs: clients.Names(),
		RunE: func(command *cobra.Command, words []string) error {
			if len(words) != 1 {
				return fmt.Errorf("name one client: %s", strings.Join(clients.Names(), ", "))
			}
			if err := a.install(command, words[0], given); err != nil {
				return failure.From(err)
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVar(&given.scope, "scope", "user", "`whose` settings: user, or project for the root's")
	flags.StringVar(&given.program, "command", "", "the `program` that the client starts (default: this binary's absolute path)")
	flags.BoolVar(&given.skill, "skill", false, "also write a skill file that teaches when to use which tool")
	flags.BoolVar(&given.dryRun, "dry-run", false, "show the diff and write nothing")
	flags.BoolVar(&given.uninstall, "uninstall", false, "remove the entry, and the skill file unless it was edited")
	return command
}

func (a *app) install(command *cobra.Command, name string, given installFlags) error {
	target, err := a.installTarget(name, given.scope)
	if err != nil {
		return err
	}
	var plan *clients.Plan
	receipts := clients.Receipts(filepath.Join(a.options.Dirs.Cache, "installs"))
	if given.uninstall {
		plan, err = target.Uninstall(receipts)
	} else if server, cause := a.serverToInstall(command, given); cause != nil {
		err = cause
	} else {
		plan, err = target.Install(server, receipts)
	}
	if err == nil && !given.dryRun {
		err = plan.Apply()
	}
	if err != nil {
		return err
	}
	return a.printInstalled(target, plan, given.dryRun)
}

// installTarget opens a host, so that flags which would stop the server are refused now.
func (a *app) installTarget(name, scope string) (target clients.Target, err error) {
	if target.Client, err = clients.Named(name); err != nil {
		return target, err
	}
	host, err := a.openHost()
	if err != nil {
		return target, err
	}
	defer a.closeHost(host)
	switch roots := host.Roots(); {
	case scope == "user":
	case scope != "project":
		err = failure.New(failure.InvalidInput, "--scope is user or project, not %q", scope)
	case len(roots) == 0:
		err = failure.New(failure.NoWorkspace, "this folder is no project; run it in one, or name one with --workspace")
	default:
		target.Project = roots[0]
	}
	target.System = clients.ThisSystem()
	return target, err
}

func (a *app) serverToInstall(command *cobra.Command, given installFlags) (server clients.Server, err error) {
	server = clients.Server{Program: given.program, Chosen: given.program != "", Flags: a.flagsToCarry(command), Skill: given.skill}
	switch {
	case server.Program == "":
		server.Program, err = clients.OwnPath()
	case filepath.Base(server.Program) != server.Program:
		server.Program = a.anchored(server.Program)
	}
	if err == nil && !holdsVariable(server.Program) {
		if _, missing := exec.LookPath(server.Program); missing != nil {
			err = failure.New(failure.NotFound, "the client could not start that: %w", missing)
		}
	}
	return server, err
}

func holdsVariable(word string) bool { return strings.Contains(word, "${") }

// anchored makes a path absolute, since a client starts its servers where it likes.
func (a *app) anchored(path string) string {
	if filepath.IsAbs(path) || holdsVariable(path) {
		return path
	}
	return filepath.Join(a.options.WorkingDir, path)
}

// flagsToCarry spells the global flags that were given.
func (a *app) flagsToCarry(command *cobra.Command) (words []string) {
	o, review := a.options, "agent"
	if o.Memory.HumanReview {
		review = "human"
	}
	for _, flag := range []struct {
		name   string
		values []string
		isPath bool
	}{
		{"workspace", o.Workspaces, true},
		{"read-root", o.ReadRoots, true},
		{"profile", o.Profiles, false},
		{"tool-profile", o.ToolProfiles, false},
		{"catalog", []string{a.catalog}, false},
		{"memory-db", []string{o.Memory.DB}, true},
		{"default-namespace", []string{o.Memory.Namespace}, false},
		{"memory-review", []string{review}, false},
	} {
		for _, value := range flag.values {
			if !command.Flags().Changed(flag.name) || value == "" {
				continue
			}
			if flag.isPath {
				value = a.anchored(value)
			}
			words = append(words, "--"+flag.name, value)
		}
	}
	if o.NoMask {
		words = append(words, "--no-mask")
	} else if command.Flags().Changed("no-mask") {
		words = append(words, "--no-mask=false")
	}
	return words
}

type installReport struct {
	Client  string          `json:"client"`
	Scope   string          `json:"scope"`
	Applied bool            `json:"applied"`
	Command []string        `json:"command,omitempty"`
	Files   []installedFile `json:"files"`
	Notes   []string        `json:"notes,omitempty"`
}

type installedFile struct {
	File   string `json:"file"`
	Action string `json:"action"`
	Diff   string `json:"diff,omitempty"`
}

func (a *app) printInstalled(target clients.Target, plan *clients.Plan, dryRun bool) error {
	report := installReport{Client: target.Client.Name, Scope: target.Scope(), Command: plan.Command, Files: []installedFile{}, Notes: plan.Notes}
	for _, change := range plan.Changes {
		file := installedFile{File: change.Path(), Action: change.Action()}
		if dryRun {
			file.Diff = change.Diff()
		}
		if !a.options.NoMask {
			file.Diff, _ = secret.MaskString(file.Diff)
		}
		report.Applied = report.Applied || !dryRun && file.Action != "unchanged"
		report.Files = append(report.Files, file)
	}
	if a.json {
		return json.NewEncoder(a.stdout).Encode(report)
	}
	_, err := fmt.Fprint(a.stdout, report.text(target.Client.Title))
	return err
}

func (r installReport) text(title string) string {
	var out strings.Builder
	if len(r.Files) == 0 {
		fmt.Fprintf(&out, "%s has no entry for Tenon in the %s's settings\n", title, r.Scope)
	}
	for _, file := range r.Files {
		if file.Diff != "" {
			fmt.Fprintf(&out, "would be %s: %s\n%s", file.Action, file.File, file.Diff)
		} else {
			fmt.Fprintf(&out, "%s: %s\n", file.Action, file.File)
		}
	}
	if r.Command != nil {
		fmt.Fprintln(&out, "command:", strings.Join(r.Command, " "))
	}
	for _, note := range r.Notes {
		fmt.Fprintln(&out, "note:", note)
	}
	if r.Applied {
		fmt.Fprintf(&out, "Restart %s for this to take effect.\n", title)
	}
	return out.String()
}
