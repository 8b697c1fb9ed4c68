package tools

import (
	"context"
	"slices"

	"tenon/internal/failure"
)

// Facade offers Tenon's operations under the names of another catalogue.
type Facade struct {
	// Tools are made by [Compose].
	Tools []*Tool
	// Instructions replace the server's own.
	Instructions string
	// Restate words one of Tenon's next actions as a call of Tools, or returns nil.
	Restate func(next failure.Action) *failure.Action
}

// Facade returns the catalogue that clients see in place of Tenon's, or nil.
func (h *Host) Facade() *Facade { return h.options.Facade }

// Compose makes a tool whose handler works through [Call.Delegate]. It gets its arguments
// coerced, as encoding/json decodes them.
func Compose(t Tool, run func(context.Context, *Call, map[string]any) (*Reply, error)) *Tool {
	t.composed = true
	return define(t, run)
}

// Delegate runs one of Tenon's tools within this call, as far as the server offers it.
func (c *Call) Delegate(ctx context.Context, name string, args map[string]any) (*Reply, error) {
	tool := named(c.Host.tools, name)
	if tool == nil {
		return nil, c.Host.noSuchTool(name)
	}
	given, err := parseArguments(mustEncode(args))
	if err == nil {
		given, err = tool.admit(tool.Args, given)
	}
	if err != nil {
		return nil, err
	}
	handle, err := tool.decode(mustEncode(given))
	if err != nil {
		return nil, err
	}
	return handle(ctx, c)
}

// LatestChange returns the id of the last change in the root's history.
func (c *Call) LatestChange(ctx context.Context) (string, error) {
	w, err := c.Workspace()
	if err != nil {
		return "", err
	}
	changes, err := journalService.of(ctx, w)
	if err != nil {
		return "", err
	}
	latest, err := changes.Get(ctx, "")
	if latest.Transaction != "" {
		return latest.Transaction, err
	}
	return latest.ID, err
}

// WithBudget makes a number of bytes the budget, unless the caller set one.
func (c *Call) WithBudget(bytes int) {
	if !c.budgetGiven && bytes > 0 {
		c.budget = min(bytes, largestBudget)
	}
}

// PageSize ends a page after n items of any one list. Zero changes nothing.
func (r *Reply) PageSize(n int) *Reply {
	for i := 0; i < len(r.Sections) && n > 0; i++ {
		r.Sections[i].atMost = n
	}
	return r
}

// Part is one of several answers in a reply.
type Part struct {
	// Key names the part's only list, or prefixes the keys of several.
	Key   string
	Reply *Reply
	// Most, unless zero, cuts each of its lists.
	Most int
}

// Join makes one reply of several.
func (c *Call) Join(parts ...Part) *Reply {
	whole := &Reply{Repeatable: true}
	for _, part := range parts {
		head := Whole(joined{part.Reply.Data}, func(w *Writer, _ joined) {
			w.Group()
			w.Line("== %s", part.Key)
			if part.Reply.Text != nil {
				part.Reply.Text(w)
			}
		})
		whole.Sections = append(whole.Sections, Section{key: part.Key + "_summary", count: 1, block: true, heading: true, item: func(int) (Divisible, error) { return head, nil }})
		for _, section := range part.Reply.Sections {
			if part.Most > 0 && section.count > part.Most {
				c.Limit("%s: the first %d of %d %s", part.Key, part.Most, section.count, section.key)
				section.count = part.Most
			}
			if section.empty = ""; len(part.Reply.Sections) == 1 {
				section.key = part.Key
			} else {
				section.key = part.Key + "_" + section.key
			}
			whole.Sections = append(whole.Sections, section)
		}
	}
	return whole
}

func named(tools []*Tool, name string) *Tool {
	if i := slices.IndexFunc(tools, func(t *Tool) bool { return t.Name == name }); i >= 0 {
		return tools[i]
	}
	return nil
}

// restated returns a next action as the call's own catalogue words it, or nil.
func (c *Call) restated(next *failure.Action) *failure.Action {
	if next == nil || c.tool == nil || !c.tool.composed || named(c.Host.Facade().Tools, next.Tool) != nil {
		return next
	}
	restated := c.Host.Facade().Restate(*next)
	if workspace, given := next.Args["workspace"]; given && restated != nil {
		restated.Args["workspace"] = workspace
	}
	return restated
}
