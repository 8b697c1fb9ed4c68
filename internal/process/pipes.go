package process

import (
	"cmp"
	"io"
	"os"
	"sync"
	"time"
)

// plumbing holds the pipes of one run. Children get only these, never the
// server's own streams, and waiting for a child does not wait for its pipes.
type plumbing struct {
	childEnds, ownEnds []*os.File
	readers            sync.WaitGroup
	// err is the first failure to make a pipe, whose ends are then nil.
	err error
}

func (p *plumbing) pipe() (r, w *os.File) {
	r, w, err := os.Pipe()
	p.err = cmp.Or(p.err, err)
	return r, w
}

// feeding returns a child's end of a pipe that yields input.
func (p *plumbing) feeding(input string) *os.File {
	r, w := p.pipe()
	p.childEnds, p.ownEnds = append(p.childEnds, r), append(p.ownEnds, w)
	go func() {
		defer w.Close()
		_, _ = w.WriteString(input) // a child need not read it
	}()
	return r
}

// filling returns a child's end of a pipe that is copied to out.
func (p *plumbing) filling(out io.Writer) *os.File {
	r, w := p.pipe()
	p.childEnds, p.ownEnds = append(p.childEnds, w), append(p.ownEnds, r)
	p.readers.Go(func() { _, _ = io.Copy(out, r) }) // it fails only when drain gives up
	return w
}

// joining returns both ends of a pipe between two children.
func (p *plumbing) joining() (r, w *os.File) {
	r, w = p.pipe()
	p.childEnds = append(p.childEnds, r, w)
	return r, w
}

func (p *plumbing) closeChildEnds() { closeAll(p.childEnds) }

// drain waits for the output to end, but not for ever.
func (p *plumbing) drain() {
	limit := time.AfterFunc(drainLimit, func() { closeAll(p.ownEnds) })
	p.readers.Wait()
	limit.Stop()
	closeAll(p.ownEnds)
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close() // some are closed already
	}
}
