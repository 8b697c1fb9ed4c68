// Package clients adds Tenon to the settings of MCP clients, and takes it out again.
package clients

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"tenon/internal/clients/entry"
	"tenon/internal/failure"
	"tenon/internal/text"
)

// Client is a program that starts MCP servers.
type Client struct {
	// Name is typed on the command line, and Title is the product's own.
	Name, Title string

	format entry.Format
	// fixed are the fields of a new entry besides its command line.
	fixed []entry.Field
	// oneList says that the arguments follow the program in "command", and not in "args".
	oneList bool
	// projectVariable stands for the project's folder, where a server may be started elsewhere.
	projectVariable string
	// firstUse says what the client asks for before it starts a project's server.
	firstUse string

	user func(System) place
	// project is relative to the root, and empty if the client reads no servers there.
	project place
}

// place is where a client looks, in one scope.
type place struct {
	// files may each hold the entry. A new one goes into the first that exists, or else the first.
	files []string
	// others may hold an entry too, but get no new one.
	others []string
	// skills is the folder of skills, or "".
	skills string
}

var stdio = []entry.Field{{Key: "type", Value: "stdio"}}

// All lists the clients.
var All = []*Client{
	{
		Name: "claude-code", Title: "Claude Code", format: entry.JSON("mcpServers"), fixed: stdio,
		user:    claudeCodePlace,
		project: placeIn(".claude", "../.mcp.json"), firstUse: "approve the server",
	},
	{Name: "claude-desktop", Title: "Claude Desktop", format: entry.JSON("mcpServers"), user: claudeDesktopPlace},
	{
		Name: "codex", Title: "Codex", format: entry.TOML("mcp_servers"),
		user:    func(s System) place { return placeIn(s.folder("CODEX_HOME", ".codex"), "config.toml") },
		project: placeIn(".codex", "config.toml"), firstUse: "trust the project",
	},
	{
		Name: "cursor", Title: "Cursor", format: entry.JSON("mcpServers"), fixed: stdio, projectVariable: "${workspaceFolder}",
		user:    func(s System) place { return placeIn(filepath.Join(s.Home, ".cursor"), "mcp.json") },
		project: placeIn(".cursor", "mcp.json"),
	},
	{
		Name: "vscode", Title: "VS Code", format: entry.JSON("servers"), fixed: stdio, projectVariable: "${workspaceFolder}",
		user:    vsCodePlace,
		project: placeIn(".github", "../.vscode/mcp.json"), firstUse: "trust the server",
	},
	{
		Name: "gemini", Title: "Gemini CLI", format: entry.JSON("mcpServers"),
		user: func(s System) place {
			return placeIn(filepath.Join(s.folder("GEMINI_CLI_HOME", ""), ".gemini"), "settings.json")
		},
		project: placeIn(".gemini", "settings.json"), firstUse: "trust the folder",
	},
	{
		Name: "opencode", Title: "opencode", format: entry.JSON("mcp"), fixed: []entry.Field{{Key: "type", Value: "local"}}, oneList: true,
		user: func(s System) place {
			return placeIn(filepath.Join(s.folder("XDG_CONFIG_HOME", ".config"), "opencode"), "opencode.json", "opencode.jsonc", "config.json")
		},
		project: placeIn(".opencode", "../opencode.json", "../opencode.jsonc", "opencode.json", "opencode.jsonc"),
	},
	{
		Name: "dsh", Title: "DeepSeek Harness", format: entry.Cordis{},
		fixed: []entry.Field{{Key: "serverName", Value: entry.Name}, {Key: "transport", Value: "stdio"}},
		user:  harnessPlace,
	},
}

// Names lists the clients' names.
func Names() (names []string) {
	for _, client := range All {
		names = append(names, client.Name)
	}
	return names
}

// Named returns a client by its name or its title, such as gemini-cli.
func Named(name string) (*Client, error) {
	spelling := strings.NewReplacer(" ", "", "-", "", "_", "")
	for _, client := range All {
		if strings.EqualFold(name, client.Name) || strings.EqualFold(spelling.Replace(name), spelling.Replace(client.Title)) {
			return client, nil
		}
	}
	hint := ""
	if near := text.Nearest(name, slices.Values(Names()), 1); len(near) > 0 {
		hint = " (did you mean " + near[0] + "?)"
	}
	return nil, failure.New(failure.InvalidInput, "unknown client %q%s; use %s", name, hint, strings.Join(Names(), ", "))
}

// System is what decides where clients keep a user's settings.
type System struct {
	// OS is a value of GOOS.
	OS string
	// Home is empty if there is none.
	Home   string
	Getenv func(name string) string
}

// ThisSystem describes the running one.
func ThisSystem() System {
	home, _ := os.UserHomeDir() // a client's own variable may do without
	return System{runtime.GOOS, home, os.Getenv}
}

// folder returns a variable's value, or else a folder in the home.
func (s System) folder(variable, inHome string) string {
	if dir := s.Getenv(variable); dir != "" {
		absolute, _ := filepath.Abs(dir) // without a working directory it stays relative, and is refused
		return cmp.Or(absolute, dir)
	}
	return filepath.Join(s.Home, inHome)
}

// appData is where desktop applications keep their settings.
func (s System) appData() string {
	switch s.OS {
	case "windows":
		return s.folder("APPDATA", "AppData/Roaming")
	case "darwin":
		return filepath.Join(s.Home, "Library", "Application Support")
	}
	return s.folder("XDG_CONFIG_HOME", ".config")
}

// placeIn has its skills in dir, and its files relative to dir.
func placeIn(dir string, names ...string) place {
	p := place{skills: filepath.Join(dir, "skills")}
	for _, name := range names {
		p.files = append(p.files, filepath.Join(dir, name))
	}
	return p
}

func claudeCodePlace(s System) place {
	p := placeIn(s.folder("CLAUDE_CONFIG_DIR", ".claude"), ".config.json")
	if !exists(p.files[0]) { // the former name, which wins where it remains
		p.files[0] = filepath.Join(s.folder("CLAUDE_CONFIG_DIR", ""), ".claude.json")
	}
	return p
}

func claudeDesktopPlace(s System) place {
	const name = "claude_desktop_config.json"
	p := place{files: []string{filepath.Join(s.appData(), "Claude", name)}}
	if s.OS == "windows" {
		// Windows shows a packaged application its private copy, if it has one.
		packages := filepath.Join(s.folder("LOCALAPPDATA", "AppData/Local"), "Packages")
		if private := existingBelow(packages, "Claude_", "LocalCache/Roaming/Claude/"+name); private != nil {
			p.files = private
		}
	}
	return p
}

func vsCodePlace(s System) place {
	data := filepath.Join(s.appData(), "Code")
	if s.Getenv("VSCODE_PORTABLE") != "" {
		data = filepath.Join(s.folder("VSCODE_PORTABLE", ""), "user-data")
	} else if s.Getenv("VSCODE_APPDATA") != "" {
		data = filepath.Join(s.folder("VSCODE_APPDATA", ""), "Code")
	}
	return place{files: []string{filepath.Join(data, "User", "mcp.json")}, skills: filepath.Join(s.Home, ".copilot", "skills")}
}

// harnessPlace is the layer that all profiles share. A second row for the same server would fail to load.
func harnessPlace(s System) place {
	const name = "cordis.patch.yml"
	home := s.folder("DSH_HOME", ".dsh")
	if inHome, ok := strings.CutPrefix(s.Getenv("DSH_HOME"), "~/"); ok {
		home = filepath.Join(s.Home, inHome)
	}
	p := placeIn(home, name)
	p.others = existingBelow(filepath.Join(home, "profiles"), "", name)
	return p
}

// existingBelow returns the files of one name in the folders of dir that start with prefix.
func existingBelow(dir, prefix, name string) (files []string) {
	folders, _ := os.ReadDir(dir) // most users have no such folder
	for _, folder := range folders {
		if file := filepath.Join(dir, folder.Name(), name); strings.HasPrefix(folder.Name(), prefix) && exists(file) {
			files = append(files, file)
		}
	}
	return files
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
