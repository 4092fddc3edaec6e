package dolt

// cache keeps the values that were used last, up to twice a budget in all.
// When the young generation has spent the budget, the old one is dropped.
type cache[K comparable, V any] struct {
	budget     int
	spent      int
	young, old map[K]cached[V]
}

type cached[V any] struct {
	value V
	cost  int
}

func (c *cache[K, V]) get(key K) (V, bool) {
	if entry, ok := c.young[key]; ok {
		return entry.value, true
	}
	entry, ok := c.old[key]
	if ok {
		c.put(key, entry.value, entry.cost)
	}
	return entry.value, ok
}

func (c *cache[K, V]) put(key K, value V, cost int) {
	if c.young == nil || c.spent+cost > c.budget {
		c.old = c.young
		c.young = map[K]cached[V]{}
		c.spent = 0
	}
	c.young[key] = cached[V]{value, cost}
	c.spent += cost
}
