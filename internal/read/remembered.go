package read

// Remembered names the memory's records that are anchored in a source.
type Remembered struct {
	Memory []Mention `json:"memory,omitempty"`
	// MoreMemory counts those that are left out.
	MoreMemory int `json:"more_memory,omitempty"`
}

// Mention is one such record.
type Mention struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Stale says that the code has changed since the record was anchored.
	Stale bool `json:"stale,omitempty"`
}
