package classic

import (
	"crypto/sha256"
	"maps"
	"slices"
	"sync"

	"tenon/internal/failure"
	"tenon/internal/tools"
	"tenon/internal/workspace"
)

// maxSightings is how many reads are remembered; the oldest then goes.
const maxSightings = 5000

// sightings are the hashes that files had when each session read them.
type sightings struct {
	mu    sync.Mutex
	seen  map[sightingKey]sighting
	clock int
}

type sightingKey struct{ root, session, file string }

type sighting struct {
	hash [sha256.Size]byte
	time int
}

func collisionGuard() entry {
	return entry{
		name: "edit_collision_guard", summary: "record_read notes a file's content; check says whether it is up_to_date, modified or never_read.",
		args: takes(required(choice("action", "record_read", "check")), file(), text("session_id")),
		run:  (&sightings{seen: map[sightingKey]sighting{}}).run,
	}
}

func (s *sightings) run(c *call) (*tools.Reply, error) {
	w, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	name, err := w.Root.Rel(c.text("file"))
	if err != nil {
		return nil, err
	}
	recording := c.text("action") == "record_read"
	content, err := w.Root.ReadFile(name, workspace.MaxFileSize)
	var hash [sha256.Size]byte // that of a file that is gone
	if err == nil {
		hash = sha256.Sum256(content)
	} else if recording || !failure.Is(err, failure.NotFound) {
		return nil, err
	}
	status := s.compare(sightingKey{w.Root.Path(), c.text("session_id"), name}, hash, recording)
	return &tools.Reply{Data: map[string]string{"file": name, "status": status}, Text: func(w *tools.Writer) { w.Line("%s: %s", name, status) }}, nil
}

func (s *sightings) compare(key sightingKey, hash [sha256.Size]byte, record bool) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch last, known := s.seen[key]; {
	case record:
	case !known:
		return "never_read"
	case last.hash == hash:
		return "up_to_date"
	default:
		return "modified"
	}
	s.clock++
	if s.seen[key] = (sighting{hash, s.clock}); len(s.seen) > maxSightings {
		delete(s.seen, slices.MinFunc(slices.Collect(maps.Keys(s.seen)), func(a, b sightingKey) int { return s.seen[a].time - s.seen[b].time }))
	}
	return "recorded"
}
