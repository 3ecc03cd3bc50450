package postgres

import (
	"sync"

	"github.com/jackc/pgx/v5"
)

// cache holds what has been read from the server's catalog. It is safe for concurrent use.
type cache[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]V
}

func (c *cache[K, V]) lookup(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	v, ok := c.values[key]
	return v, ok
}

func (c *cache[K, V]) has(key K) bool {
	_, ok := c.lookup(key)
	return ok
}

func (c *cache[K, V]) at(key K) V {
	v, _ := c.lookup(key)
	return v
}

// put returns the value that the key has from now on, which is the first that it was given.
func (c *cache[K, V]) put(key K, v V) V {
	c.mu.Lock()
	defer c.mu.Unlock()
	if first, ok := c.values[key]; ok {
		return first
	}
	if c.values == nil {
		c.values = map[K]V{}
	}
	c.values[key] = v
	return v
}

// get returns a key's value, and reads it if there is none. It keeps no error.
func (c *cache[K, V]) get(key K, read func() (V, error)) (V, error) {
	if v, ok := c.lookup(key); ok {
		return v, nil
	}
	v, err := read()
	if err != nil {
		return v, err
	}
	return c.put(key, v), nil
}

// collect runs a query of the catalog, whose columns are the fields of T.
func collect[T any](db *DB, query string, args ...any) ([]T, error) {
	rows, _ := db.pool.Query(db.life, query, args...) // the rows carry its error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[T])
}
