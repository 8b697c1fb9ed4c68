package sandbox

import (
	"context"
	"fmt"
	"time"

	"github.com/tetratelabs/wazero/api"
)

const (
	megabyte = 1 << 20

	// maxMemory keeps every address below 2 GiB.
	maxMemory  = 1920 * megabyte
	baseMemory = 128 * megabyte
	// usualMemory is the most for a source within the default parse limit. It leaves a whole
	// server under 1 GB; a generated Go file of 4.6 MB takes 350 MB.
	usualMemory = 448 * megabyte
	// Only one instance at a time may grow beyond this, and it is not kept: memory never shrinks.
	swollenMemory = 64 * megabyte
	// Only maxStretched instances are kept that have parsed more than stretchingSource bytes at once.
	stretchingSource, maxStretched = 256 << 10, 2

	// A guest reports to the host after so many ticks, well under a millisecond.
	// Go's collector and scheduler cannot interrupt it in between.
	ticksPerRefuel = 1 << 15

	defaultTimeout = 2 * time.Minute
)

// memoryFor returns how much memory a guest may have for a source of this size.
func memoryFor(sourceSize int) uint64 {
	size := uint64(sourceSize)
	return min(baseMemory+400*size, max(usualMemory, 56*size), maxMemory)
}

// fuelFor returns how many ticks a guest may spend on a source of this size.
// Unlike time, it runs out at the same point on every machine.
func fuelFor(sourceSize int) int64 { return min(100e6+4000*int64(sourceSize), 8e9) }

// allowance is what is left for one attempt at a parse.
type allowance struct {
	fuel     int64
	timeout  time.Duration
	deadline time.Time
	closing  <-chan struct{}
	swelling chan struct{} // holds a token while some guest is swollen
	makeRoom func()        // frees the idle guests
	fault    *Fault        // why the guest was stopped
}

type allowanceKey struct{}

// attach returns the context with which to call a guest.
func (a *allowance) attach(ctx context.Context) context.Context {
	a.deadline = time.Now().Add(a.timeout)
	return context.WithValue(ctx, allowanceKey{}, a)
}

// refuel is the one function that a guest can call. Its panic unwinds the
// guest, and wazero returns it from the call as an error.
func refuel(ctx context.Context, _ api.Module, results []uint64) {
	a := ctx.Value(allowanceKey{}).(*allowance)
	if a.fault == nil {
		a.fault = a.spend(ctx)
	}
	if a.fault != nil {
		panic(a.fault)
	}
	results[0] = ticksPerRefuel
}

// awaitRoom returns once no other guest is swollen, or sets a.fault. The wait is not charged.
func (a *allowance) awaitRoom(ctx context.Context) (leave func()) {
	start := time.Now()
	select {
	case a.swelling <- struct{}{}:
		a.makeRoom()
		a.deadline = a.deadline.Add(time.Since(start))
		return func() { <-a.swelling }
	case <-ctx.Done():
		a.fault = cancelled(ctx.Err())
	case <-a.closing:
		a.fault = unavailable(errClosed)
	}
	return nil
}

func (a *allowance) spend(ctx context.Context) *Fault {
	select {
	case <-ctx.Done():
		return cancelled(ctx.Err())
	case <-a.closing:
		return unavailable(errClosed)
	default:
	}
	if a.fuel -= ticksPerRefuel; a.fuel < 0 {
		return &Fault{Cause: OutOfFuel, Reason: "the parser did far more work than a file of this size needs, and was stopped"}
	}
	if !time.Now().Before(a.deadline) {
		return &Fault{Cause: TimedOut, Reason: fmt.Sprintf("the parser was stopped after %v", a.timeout)}
	}
	return nil
}
