package web

import (
	"encoding/json"
	"net/http"
	"slices"

	"tenon/internal/failure"
	"tenon/internal/tools"
)

// question is a tool call as the page sends it.
type question struct {
	Root string         `json:"root"`
	Tool string         `json:"tool"`
	Args map[string]any `json:"args"`
}

// describe tells the page what it may ask about.
func (s *Site) describe(w http.ResponseWriter, _ *http.Request) {
	about := struct {
		Version string   `json:"version"`
		Roots   []string `json:"roots"`
		Tools   []string `json:"tools"`
	}{tools.Version(), s.host.Roots(), []string{}}
	for _, tool := range s.host.Tools() {
		if permitFor(tool.Name) != nil {
			about.Tools = append(about.Tools, tool.Name)
		}
	}
	encoded, err := json.Marshal(about)
	if err != nil {
		refuse(w, http.StatusInternalServerError, err)
		return
	}
	send(w, http.StatusOK, "application/json", encoded)
}

// call answers with the tool's own JSON, be that a result or an error.
func (s *Site) call(w http.ResponseWriter, r *http.Request) {
	var q question
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&q); err != nil {
		refuse(w, http.StatusBadRequest, failure.New(failure.InvalidInput, "the request is not a call: %w", err))
		return
	}
	args, err := s.admit(q)
	if err != nil {
		refuse(w, http.StatusForbidden, err)
		return
	}
	response := s.host.Call(r.Context(), tools.Request{Tool: q.Tool, Args: args, JSON: true})
	send(w, http.StatusOK, "application/json", []byte(response.Text))
}

// admit returns the arguments of a question that the page may put. They are
// encoded afresh, so that the tool sees exactly what was checked.
func (s *Site) admit(q question) ([]byte, error) {
	if err := checkPermit(q.Tool, q.Args); err != nil {
		return nil, err
	}
	// A server without a root would otherwise open any folder that the page named.
	if !slices.Contains(s.host.Roots(), q.Root) {
		return nil, failure.New(failure.OutsideRoot, "the page shows only this server's roots, and %q is not one", q.Root)
	}
	q.Args["workspace"] = q.Root
	return json.Marshal(q.Args)
}

func refuse(w http.ResponseWriter, status int, err error) {
	send(w, status, "application/json", []byte(tools.FailureJSON(failure.From(err))))
}
