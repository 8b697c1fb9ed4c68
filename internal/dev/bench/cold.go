package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// contestant is one program's way to index a folder from nothing.
type contestant struct {
	name    string
	command func() *exec.Cmd
	// leaves is what a run stores, and so what must go before the next.
	leaves string
	times  []time.Duration
}

// run returns how long the program took, and its peak memory in megabytes.
func (c *contestant) run() (time.Duration, int, error) {
	if err := os.RemoveAll(c.leaves); err != nil {
		return 0, 0, err
	}
	command, start := c.command(), time.Now()
	if output, err := command.CombinedOutput(); err != nil {
		return 0, 0, fmt.Errorf("%s: %w\n%s", c.name, err, output)
	}
	return time.Since(start), peakOfEnded(command.ProcessState), nil
}

func (b *bench) tenonAt(name string, args ...string) *contestant {
	return &contestant{name: name, leaves: b.indexes(), command: func() *exec.Cmd { return b.command(args...) }}
}

// peers returns those that are on the PATH.
func (b *bench) peers() (found []*contestant, err error) {
	tags, theirs := filepath.Join(b.scratch, "tags"), filepath.Join(b.scratch, "codegraph", "net")
	if err := os.CopyFS(theirs, os.DirFS(b.net)); err != nil {
		return nil, err
	}
	for _, peer := range []*contestant{
		{name: "ctags", leaves: tags, command: func() *exec.Cmd { return exec.Command("ctags", "-R", "-f", tags, b.net) }},
		{name: "codegraph", leaves: filepath.Join(theirs, ".codegraph"), command: func() *exec.Cmd {
			command := exec.Command("codegraph", "init", theirs)
			command.Env = append(os.Environ(), "HOME="+b.scratch, "CODEGRAPH_TELEMETRY=0", "DO_NOT_TRACK=1", "CODEGRAPH_NO_DOWNLOAD=1")
			return command
		}},
	} {
		if _, err := exec.LookPath(peer.name); err != nil {
			row(peer.name, "not on the PATH, so not compared")
		} else {
			found = append(found, peer)
		}
	}
	return found, nil
}

// cold indexes net with each program in turn, so that all meet the same machine.
func (b *bench) cold() error {
	index, withMap := b.tenonAt("tenon index", "index", b.net), b.tenonAt("tenon overview", "overview", "--read-root", b.net)
	first, _, err := index.run()
	if err != nil {
		return err
	}
	row("net: very first index", "%.2f s", first.Seconds())
	peers, err := b.peers()
	if err != nil {
		return err
	}
	for range b.runs {
		for _, c := range append([]*contestant{index, withMap}, peers...) {
			elapsed, _, err := c.run()
			if err != nil {
				return err
			}
			c.times = append(c.times, elapsed)
		}
	}
	indexed, mapped := median(index.times).Seconds(), median(withMap.times).Seconds()
	row("net: cold index", "%.2f s", indexed)
	row("net: cold index and the first map", "%.2f s", mapped)
	for _, peer := range peers {
		theirs := median(peer.times).Seconds()
		row("net: "+peer.name, "%.2f s; Tenon's index takes %.3g times that, and %.3g with the map", theirs, indexed/theirs, mapped/theirs)
	}
	source, err := bytesUnder(b.net, ".go")
	b.netSecondsPerByte = indexed / float64(source)
	return err
}

// coldAll indexes all of Go's sources, and leaves the index in place.
func (b *bench) coldAll() error {
	index, peak := b.tenonAt("tenon index", "index", b.all), 0
	first, megabytes, err := index.run()
	if err != nil {
		return err
	}
	row("src: the first index, compiling its other grammars", "%.1f s, %d MB at the peak", first.Seconds(), megabytes)
	for range min(b.runs, 3) {
		elapsed, megabytes, err := index.run()
		if err != nil {
			return err
		}
		index.times, peak = append(index.times, elapsed), max(peak, megabytes)
	}
	source, err := bytesUnder(b.all, ".go")
	if err != nil {
		return err
	}
	stored, err := bytesUnder(b.indexes(), "")
	seconds := median(index.times).Seconds()
	row("src: cold index", "%.1f s, %d MB at the peak; %d MB stored for %d MB of Go", seconds, peak, stored/1e6, source/1e6)
	if b.netSecondsPerByte > 0 {
		row("src: time for a byte of Go", "%.2f times net's", seconds/float64(source)/b.netSecondsPerByte)
	}
	return err
}

func bytesUnder(folder, suffix string) (total int64, err error) {
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, suffix) {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			total += info.Size()
		}
		return err
	})
	return total, err
}
