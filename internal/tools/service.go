package tools

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
)

// service is something that is opened on first use and then kept: one for each
// *Workspace, or one for the *Host. Declare it as a package variable.
//
// A value that is an io.Closer is closed with its owner. When the host falls
// idle, a value with a Release method is asked to drop what it can.
type service[Owner serviceOwner, T any] struct {
	// open must not tie the value's life to ctx, which is one call's. After an
	// error it is tried again by the next call.
	open func(ctx context.Context, owner Owner) (T, error)
	// closeWhenIdle suits a value that holds nothing but caches.
	closeWhenIdle bool
}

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
		slot.value, slot.closeWhenIdle = value, s.closeWhenIdle
		set.mu.Lock()
		set.opened = append(set.opened, slot)
		set.mu.Unlock()
	}
	return slot.value.(T), nil
}

// serviceSet holds one owner's services.
type serviceSet struct {
	mu    sync.Mutex
	slots map[any]*serviceSlot
	// opened is in order of opening, so a service follows those that it uses.
	opened []*serviceSlot
}

type serviceSlot struct {
	lock          chan struct{}
	value         any
	closeWhenIdle bool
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

// release closes every service, or only what idleness allows. No call may be running.
func (s *serviceSet) release(all bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var errs []error
	for _, slot := range slices.Backward(s.opened) {
		if all || slot.closeWhenIdle {
			if closer, ok := slot.value.(io.Closer); ok {
				errs = append(errs, closer.Close())
			}
			slot.value = nil
		} else if releaser, ok := slot.value.(interface{ Release() }); ok {
			releaser.Release()
		}
	}
	s.opened = slices.DeleteFunc(s.opened, func(slot *serviceSlot) bool { return slot.value == nil })
	return errors.Join(errs...)
}
