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
	events *[]string
}

func (r resource) Release() { *r.events = append(*r.events, "release "+r.name) }

func (r resource) Close() error {
	*r.events = append(*r.events, "close "+r.name)
	return nil
}

func TestServicesOpenOnUseRestWhenIdleAndCloseLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var events []string
		expectEvents := func(when string, want ...string) {
			t.Helper()
			synctest.Wait()
			if !slices.Equal(events, want) {
				t.Errorf("%s: got %q, want %q", when, events, want)
			}
			events = nil
		}
		broken := true
		data := service[*Host, resource]{open: func(context.Context, *Host) (resource, error) {
			if broken {
				return resource{}, errors.New("disk full")
			}
			events = append(events, "open data")
			return resource{"data", &events}, nil
		}}
		cache := service[*Workspace, resource]{open: func(ctx context.Context, w *Workspace) (resource, error) {
			if _, err := data.of(ctx, w.Host); err != nil {
				return resource{}, err
			}
			events = append(events, "open cache")
			return resource{"cache", &events}, nil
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
