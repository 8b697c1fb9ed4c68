package index

import (
	"container/list"
	"sync"
)

// recent keeps the most recently used values up to a total cost in bytes.
type recent struct {
	mu    sync.Mutex
	cost  int
	order list.List
	items map[recentKey]*list.Element
}

const recentLimit = 96 << 20

type recentKey struct {
	content contentKey
	part    part
}

type part uint8

const (
	documentPart part = iota
	outlinePart
	factsPart
	// overlayPart is the *content of unwritten bytes, which are often written next.
	overlayPart
)

type recentItem struct {
	key   recentKey
	value any
	cost  int
}

// recall returns nil if the value is not there.
func recall[T any](r *recent, key recentKey) *T {
	r.mu.Lock()
	defer r.mu.Unlock()
	element := r.items[key]
	if element == nil {
		return nil
	}
	r.order.MoveToFront(element)
	return element.Value.(*recentItem).value.(*T)
}

// retain adds a value and returns it, or the one that was already there.
func retain[T any](r *recent, key recentKey, value *T, cost int) *T {
	r.mu.Lock()
	defer r.mu.Unlock()
	if element := r.items[key]; element != nil {
		return element.Value.(*recentItem).value.(*T)
	}
	if cost += 256; cost > recentLimit/2 {
		return value
	}
	if r.items == nil {
		r.items = map[recentKey]*list.Element{}
	}
	r.items[key] = r.order.PushFront(&recentItem{key, value, cost})
	for r.cost += cost; r.cost > recentLimit; {
		r.remove(r.order.Back())
	}
	return value
}

func (r *recent) drop(keys []recentKey) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, key := range keys {
		if element := r.items[key]; element != nil {
			r.remove(element)
		}
	}
}

func (r *recent) remove(element *list.Element) {
	item := r.order.Remove(element).(*recentItem)
	delete(r.items, item.key)
	r.cost -= item.cost
}

func (r *recent) clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.items, r.cost = nil, 0
	r.order.Init()
}
