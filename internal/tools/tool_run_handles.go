package tools

import (
	"path"
	"sync"

	"tenon/internal/failure"
	"tenon/internal/process"
)

const maxHandles = 64

// setting is where and with what environment programs run.
type setting struct {
	workspace *Workspace
	// dir is root-relative.
	dir string
	env process.Env
}

// handles are a host's named settings. The zero value is ready.
type handles struct {
	mu   sync.Mutex
	open map[string]setting
}

// settingOf applies a call's arguments to its handle's setting, or to the default one.
func (c *Call) settingOf(args runArgs) (in setting, err error) {
	if args.Handle == "" {
		in = setting{dir: ".", env: process.Environment(args.InheritEnv)}
		in.workspace, err = c.Workspace()
	} else if in, err = c.Host.handles.get(args.Handle); args.InheritEnv {
		in.env = process.Environment(true).With(in.env...)
	}
	if err != nil {
		return in, err
	}
	c.workspace = in.workspace
	root := in.workspace.Root
	if err := root.CheckWritable(); err != nil {
		return in, err
	}
	if !isAbsolute(args.Cwd) {
		args.Cwd = path.Join(in.dir, args.Cwd)
	}
	rel, err := root.Rel(args.Cwd)
	if err != nil {
		return in, err
	}
	if info, err := root.Stat(rel); err != nil {
		return in, err
	} else if !info.IsDir() {
		return in, invalid("cwd must be a folder, and %s is not", rel)
	}
	in.env = in.env.Without(args.RemoveEnv...).With(args.Env...)
	in.dir, err = root.Resolve(rel)
	return in, err
}

func (h *handles) get(id string) (setting, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	in, ok := h.open[id]
	if !ok {
		return in, failure.New(failure.NotFound, "there is no handle %q; handles do not outlive the server", id).
			Then("run", map[string]any{"action": "open"})
	}
	return in, nil
}

func (c *Call) openHandle(in setting) (*Reply, error) {
	if c.Host.options.Once {
		return nil, failure.New(failure.Unsupported, "a handle needs a server to keep it; pass cwd and env with each command")
	}
	h := &c.Host.handles
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.open) >= maxHandles {
		return nil, failure.New(failure.Busy, "%d handles are open; close one", maxHandles)
	} else if h.open == nil {
		h.open = map[string]setting{}
	}
	opened := struct {
		Handle string `json:"handle"`
		Cwd    string `json:"cwd"`
	}{newID("h"), in.dir}
	h.open[opened.Handle] = in
	return &Reply{Data: opened, Text: func(w *Writer) { w.Line("handle %s in %s", opened.Handle, opened.Cwd) }}, nil
}

// closeHandle ends a handle's jobs. Closing it again is harmless.
func (c *Call) closeHandle(id string) (*Reply, error) {
	h := &c.Host.handles
	h.mu.Lock()
	_, wasOpen := h.open[id]
	delete(h.open, id)
	h.mu.Unlock()
	running := c.Host.jobs.where(func(j *job) bool { return j.handle == id && !j.finished() })
	for _, j := range running {
		j.cancel()
	}
	for _, j := range running {
		<-j.done
	}
	closed := struct {
		Closed    bool     `json:"closed"`
		Cancelled []string `json:"cancelled"`
	}{wasOpen, idsOf(running)}
	return &Reply{Data: closed, Text: func(w *Writer) {
		if wasOpen {
			w.Line("closed %s; %s cancelled", id, Count(len(running), "job"))
		} else {
			w.Line("%s was not open", id)
		}
	}}, nil
}
