package memory

import (
	"strings"

	"tenon/internal/store"
)

// Scope says whose a record is. With no Workspace it is the project's, and with
// no Project either it is global. Namespaces share nothing.
type Scope struct {
	Namespace string `json:"namespace"`
	Project   string `json:"project,omitempty"`
	Workspace string `json:"workspace,omitempty"`
}

// The levels of scope, narrowest first.
const (
	Workspace = "workspace"
	Project   = "project"
	Global    = "global"
)

// Level returns Workspace, Project or Global.
func (s Scope) Level() string {
	switch {
	case s.Workspace != "":
		return Workspace
	case s.Project != "":
		return Project
	}
	return Global
}

// Lineage returns s and its ancestors, nearest first.
func (s Scope) Lineage() []Scope {
	lineage := []Scope{s}
	if s.Workspace != "" {
		lineage = append(lineage, Scope{Namespace: s.Namespace, Project: s.Project})
	}
	if s.Project != "" {
		lineage = append(lineage, Scope{Namespace: s.Namespace})
	}
	return lineage
}

func (s Scope) isSound() bool {
	return s.Namespace != "" && (s.Workspace == "" || s.Project != "") && !strings.Contains(s.Namespace+s.Project+s.Workspace, "\x00")
}

// id returns 0 for a scope that nothing was ever proposed in.
func (s Scope) id(tx *store.Tx) (int64, error) {
	return tx.Int(`SELECT id FROM scopes WHERE namespace = ? AND project = ? AND workspace = ?`, s.Namespace, s.Project, s.Workspace)
}

func (s Scope) ensure(tx *store.Tx) (int64, error) {
	if id, err := s.id(tx); id != 0 || err != nil {
		return id, err
	}
	err := tx.Exec(`INSERT INTO scopes (namespace, project, workspace) VALUES (?, ?, ?)`, s.Namespace, s.Project, s.Workspace)
	return tx.LastID(), err
}

// scopeIDs returns the ids of the scopes that are in use, in the same order.
func scopeIDs(tx *store.Tx, scopes []Scope) (ids []int64, err error) {
	for _, scope := range scopes {
		id, err := scope.id(tx)
		if err != nil {
			return nil, err
		}
		if id != 0 {
			ids = append(ids, id)
		}
	}
	return ids, nil
}
