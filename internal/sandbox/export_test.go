package sandbox

// IdleMemory returns the size of all idle instances' memories.
func (s *Sandbox) IdleMemory() (bytes uint32) {
	for _, p := range s.pools {
		for _, guest := range p.idle {
			bytes += guest.module.Memory().Size()
		}
	}
	return bytes
}

// HoldSwelling stands in for a guest that has swollen, until leave is called.
func (s *Sandbox) HoldSwelling() (leave func()) {
	s.swelling <- struct{}{}
	return func() { <-s.swelling }
}
