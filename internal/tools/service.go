package tools

import (
	"context"
	"slices"
	"sync"
)

// service is something that is opened on first use and then kept: one for each
// *Workspace, or one for the *Host. Declare it as a package variable.
//
// When the host falls idle, a value with a Release method is asked to drop what
// it can. When the host closes, so does a value that is an io.Closer; any other
// is released.
type service[Owner serviceOwner, T any] struct {
	// open must not tie the value's life to ctx, which is one call's. After an
	// error it is tried again by the next call.
	open func(ctx context.Context, owner Owner) (T, error)
}

type releaser interface{ Release() }

type serviceOwner interface{ serviceSet() *serviceSet }

// of returns the owner's value, opening it if need be.
func (s *service[Owner, T]) of(ctx context.Context, owner Owner) (T, error) {
	var none T
	set := owner.serviceSet()
	slot := set.slot(s)
	select {
	case slot.lock <- struct{}{}:
		defer func() { <-slot.lock }()
	case <-ctx.Done():
		return none, ctx.Err()
	}
	if slot.value == nil {
		value, err := s.open(ctx, owner)
		if err != nil {
			return none, err
		}
		slot.value = value
		set.mu.Lock()
		set.opened = append(set.opened, value)
		set.mu.Unlock()
	}
	return slot.value.(T), nil
}

// serviceSet holds one owner's services.
type serviceSet struct {
	mu    sync.Mutex
	slots map[any]*serviceSlot
	// opened is in order of opening, so a service follows those that it uses.
	opened []any
}

type serviceSlot struct {
	lock  chan struct{}
	value any
}

func (s *serviceSet) slot(key any) *serviceSlot {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.slots == nil {
		s.slots = map[any]*serviceSlot{}
	}
	if s.slots[key] == nil {
		s.slots[key] = &serviceSlot{lock: make(chan struct{}, 1)}
	}
	return s.slots[key]
}

// latestFirst returns the open services, each before those that it uses.
func (s *serviceSet) latestFirst() []any {
	s.mu.Lock()
	defer s.mu.Unlock()
	values := slices.Clone(s.opened)
	slices.Reverse(values)
	return values
}
