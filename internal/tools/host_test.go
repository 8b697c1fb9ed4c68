package tools

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// resource records what happens to it.
type resource struct {
	name   string
	events chan<- string
}

func (r resource) Release() { r.events <- "release " + r.name }

func (r resource) Close() error {
	r.events <- "close " + r.name
	return nil
}

func TestServicesOpenOnUseRestWhenIdleAndCloseLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		events := make(chan string, 100)
		expectEvents := func(when string, want ...string) {
			t.Helper()
			synctest.Wait()
			var got []string
			for len(events) > 0 {
				got = append(got, <-events)
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", when, got, want)
			}
		}
		broken := true
		data := service[*Host, resource]{open: func(context.Context, *Host) (resource, error) {
			if broken {
				return resource{}, errors.New("disk full")
			}
			events <- "open data"
			return resource{"data", events}, nil
		}}
		cache := service[*Workspace, resource]{open: func(ctx context.Context, w *Workspace) (resource, error) {
			if _, err := data.of(ctx, w.Host); err != nil {
				return resource{}, err
			}
			events <- "open cache"
			return resource{"cache", events}, nil
		}}
		var work time.Duration
		host := probe(t, Options{Workspaces: []string{t.TempDir()}, IdleAfter: time.Second}, Reads, func(ctx context.Context, c *Call) (*Reply, error) {
			_, err := cache.of(ctx, c.workspace)
			time.Sleep(work)
			return &Reply{}, err
		})
		if got := callProbe(host, nil).Text; !strings.Contains(got, "disk full") {
			t.Errorf("a service that cannot open: %s", got)
		}
		broken, work = false, time.Minute
		callProbe(host, nil)
		callProbe(host, nil)
		expectEvents("after two long calls", "open data", "open cache")
		time.Sleep(2 * time.Second)
		expectEvents("when idle", "release cache", "release data")

		go callProbe(host, nil)
		expectEvents("on the next call")
		go host.Close()
		expectEvents("while that call runs")
		if got := callProbe(host, nil).Text; !strings.HasPrefix(got, "error unavailable") {
			t.Errorf("a call during closing: %s", got)
		}
		time.Sleep(2 * work)
		expectEvents("after it", "close cache", "close data")
	})
}
