package appgen

import "math/rand/v2"

type random struct{ *rand.Rand }

func (r random) chance(p float64) bool { return r.Float64() < p }

// between includes both ends.
func (r random) between(least, most int) int { return least + r.IntN(most-least+1) }

// noise returns a function that gives each row a number in [0, 1), and the same one each time. So a query can take its
// constants from rows that are not kept.
func (r random) noise() func(row int) float64 {
	salt := r.Uint64()
	return func(row int) float64 {
		const spread = 0x9e3779b97f4a7c15 // neighbouring rows must not give neighbouring states
		var source rand.PCG
		source.Seed(salt^uint64(row)*spread, uint64(row)*spread)
		return float64(source.Uint64()>>11) / (1 << 53)
	}
}

func pick[T any](r random, among ...T) T { return among[r.IntN(len(among))] }
