package tools

import (
	"bytes"
	"fmt"
	"maps"
	"strings"

	"tenon/internal/failure"
)

// progress says how much of a reply a page holds. It is zero when that is all.
type progress struct {
	// shown reads "25 of 73 symbols".
	shown string
	more  bool
	// cursor is empty when there is more but the call must not be repeated.
	cursor string
}

func (p *page) progress() progress {
	more := p.end.item < p.total
	if !more && p.start == (position{}) {
		return progress{}
	}
	var spans []string
	first := 0
	for i, section := range p.reply.Sections {
		last := first + section.count
		divided := p.end.part > 0 && first <= p.end.item && p.end.item < last
		before := min(max(p.start.item-first, 0), section.count)
		switch shown := len(p.shown[i]); {
		case section.count == 0 || section.heading:
		case !section.block && p.total == 1 && more:
			spans = append(spans, "a part")
		case !section.block && p.total == 1:
			spans = append(spans, "the last part")
		case !section.block:
			spans = append(spans, listSpan(section, before, shown, divided))
		case shown == 0:
			spans = append(spans, "none of the "+section.key)
		case divided || p.start.item == first && p.start.part > 0:
			spans = append(spans, "part of the "+section.key)
		}
		first = last
	}
	result := progress{shown: strings.Join(spans, ", "), more: more}
	if more && p.repeatable() {
		result.cursor = cursor{p.call.query, p.state(), p.end}.String()
	}
	return result
}

func listSpan(section Section, before, shown int, divided bool) string {
	span := fmt.Sprint(shown)
	if before > 0 && shown > 0 {
		span = fmt.Sprintf("%d-%d", before+1, before+shown)
	}
	span = fmt.Sprintf("%s of %d %s", span, section.count, section.key)
	if divided {
		span += ", the last in part"
	}
	return span
}

func (p *page) repeatable() bool { return p.reply.Repeatable || p.call.tool.Effect == Reads }

// frameSize is the most that the page can take besides its items.
func (p *page) frameSize() int {
	empty := *p
	empty.shown = make([][][]byte, len(p.shown))
	worst := progress{more: true}
	for _, section := range p.reply.Sections {
		worst.shown += listSpan(section, section.count, max(section.count, 1), true) + ", "
	}
	if p.repeatable() {
		worst.cursor = cursor{position: position{p.total, 1 << 30}}.String()
	}
	return len(empty.assemble(worst))
}

func (p *page) assemble(progress progress) string {
	limits := p.call.limitsSoFar()
	if progress.more && progress.cursor == "" {
		limits = append(limits, "the rest did not fit the budget")
	}
	if p.call.json {
		return p.assembleJSON(progress, limits)
	}
	w := Writer{out: bytes.Clone(p.head)}
	for i, section := range p.reply.Sections {
		if section.count == 0 && section.empty != "" {
			w.Line("%s", p.call.Mask(section.empty))
		}
		w.out = append(w.out, bytes.Join(p.shown[i], nil)...)
	}
	if progress.cursor != "" {
		w.Line("[shown: %s; for more, repeat the call with cursor=%s]", progress.shown, progress.cursor)
	} else if progress.shown != "" {
		w.Line("[shown: %s]", progress.shown)
	}
	p.call.textTail(&w, limits, p.reply.Next)
	return string(w.out)
}

func (p *page) assembleJSON(progress progress, limits []string) string {
	o := parseObject(p.head)
	lists := 0
	for _, section := range p.reply.Sections {
		if !section.block {
			lists++
		}
	}
	for i, section := range p.reply.Sections {
		items := bytes.Join(p.shown[i], []byte(","))
		switch {
		case section.block && len(items) == 0:
			o.add(section.key, []byte(`""`))
			continue
		case section.block:
			o.add(section.key, items)
			continue
		case lists == 1:
			o.add("total", mustEncode(section.count))
		case progress.shown != "":
			o.add(section.key+"_total", mustEncode(section.count))
		}
		o.add(section.key, fmt.Appendf(nil, "[%s]", items))
	}
	if progress.shown != "" {
		o.add("shown", mustEncode(progress.shown))
	}
	if progress.cursor != "" {
		o.add("next_cursor", mustEncode(progress.cursor))
	}
	p.call.jsonTail(&o, limits, p.reply.Next)
	return string(o.encode())
}

// textTail and jsonTail end every reply, failures included.
func (c *Call) textTail(w *Writer, limits []string, next *failure.Action) {
	for _, limit := range limits {
		w.Line("note: %s", limit)
	}
	if next = c.callable(next); next != nil {
		fill := ""
		if len(next.Fill) > 0 {
			fill = " (fill in " + strings.Join(next.Fill, ", ") + ")"
		}
		w.Line("next: %s %s%s", next.Tool, encodeResult(next.Args, c.Mask), fill)
	}
}

func (c *Call) jsonTail(o *object, limits []string, next *failure.Action) {
	if len(limits) > 0 {
		o.add("limits", mustEncode(limits))
	}
	if next = c.callable(next); next != nil {
		o.add("next_action", encodeResult(next, c.Mask))
	}
}

// callable returns next in a form that can be called as it stands, or nil.
func (c *Call) callable(next *failure.Action) *failure.Action {
	if next = c.restated(next); next == nil || c.Host.tool(next.Tool) == nil {
		return nil
	}
	action := *next
	if _, named := next.Args["workspace"]; !named && c.awayFromDefault() {
		action.Args = map[string]any{"workspace": c.workspace.Root.Path()}
		maps.Copy(action.Args, next.Args)
	}
	return &action
}
