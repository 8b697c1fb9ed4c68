package tools

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"tenon/internal/failure"
)

// FailureJSON words a failure that came before any call, as a call's would be.
func FailureJSON(f *failure.Error) string {
	return (&Call{Host: &Host{}, json: true, budget: defaultBudget}).renderFailure(f)
}

// renderFailure words a failure in the call's format. Its details share the
// budget: lists are cut and say so, and other values that do not fit are left out.
func (c *Call) renderFailure(f *failure.Error) string {
	message := Clip(c.Mask(f.Message), max(c.budget, defaultBudget))
	details, complete := c.fitDetails(f.Details, max(c.budget-len(message)-300, 500))
	limits := c.limitsSoFar()
	if !complete {
		limits = append(limits, "some details did not fit the budget")
	}
	if c.json {
		o := object{{"error", errorObject(f.Code, message, details).encode()}}
		c.jsonTail(&o, limits, f.Next)
		return string(o.encode())
	}
	var w Writer
	w.Verbatim("error " + string(f.Code) + ": " + message)
	writeDetails(&w, details)
	c.textTail(&w, limits, f.Next)
	return string(w.out)
}

func errorObject(code failure.Code, message string, details object) object {
	return append(object{{"code", mustEncode(code)}, {"message", mustEncode(message)}}, details...)
}

// fitDetails encodes details within room. If one must be left out, so is a
// version, which must never vouch for text that the caller has not seen.
func (c *Call) fitDetails(details map[string]any, room int) (fitted object, complete bool) {
	complete = true
	for _, key := range slices.Sorted(maps.Keys(details)) {
		value := encodeResult(details[key], c.Mask)
		var entries []json.RawMessage
		switch {
		case len(value) <= room:
		case json.Unmarshal(value, &entries) == nil && len(entries) > 0:
			kept := 1
			for size := len(entries[0]); kept < len(entries) && size+len(entries[kept]) < room; kept++ {
				size += len(entries[kept]) + 1
			}
			value = mustEncode(entries[:kept])
			fitted.add(key+"_total", mustEncode(len(entries)))
		default:
			complete = false
			continue
		}
		fitted.add(key, value)
		room = max(room-len(value), 100)
	}
	if !complete {
		fitted = slices.DeleteFunc(fitted, func(m member) bool { return m.key == "version" })
	}
	return fitted, complete
}

func writeDetails(w *Writer, details object) {
	for _, detail := range details {
		var entries []json.RawMessage
		if json.Unmarshal(detail.value, &entries) == nil {
			for _, entry := range entries {
				w.Group(detail.key + ":")
				w.Line("%s", plain(entry))
			}
			w.Group()
		} else if value := plain(detail.value); strings.Contains(value, "\n") {
			w.Line("%s:", detail.key)
			w.Verbatim(value)
		} else {
			w.Line("%s: %s", detail.key, value)
		}
	}
}

// plain is a JSON string's text, an object's members as "key=value", and any
// other value as it is.
func plain(value json.RawMessage) string {
	var s string
	if bytes.HasPrefix(value, []byte(`"`)) && json.Unmarshal(value, &s) == nil {
		return s
	}
	var members []string
	for _, m := range parseObject(value) {
		members = append(members, m.key+"="+plain(m.value))
	}
	if members == nil {
		return string(value)
	}
	return strings.Join(members, " ")
}
