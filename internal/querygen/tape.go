package querygen

import (
	"iter"
	"math/rand/v2"
	"slices"
)

// Tape records the choices behind a query, nested as its parts are, so that changing one part leaves the others alone.
// Zero is always the simplest choice, and stands for any that is missing.
type Tape struct {
	label   string
	choices []int
	parts   []*Tape
}

// Simpler yields tapes that differ from t in one step, the boldest steps first.
func (t *Tape) Simpler() iter.Seq[*Tape] {
	return func(yield func(*Tape) bool) { _ = t.edit((*Tape).pruned, yield) && t.edit((*Tape).lowered, yield) }
}

// edit yields t with each of its parts in turn replaced by each of that part's edits.
func (t *Tape) edit(edits func(*Tape) []*Tape, yield func(*Tape) bool) bool {
	for _, edited := range edits(t) {
		if !yield(edited) {
			return false
		}
	}
	for i, part := range t.parts {
		more := part.edit(edits, func(edited *Tape) bool {
			parts := slices.Clone(t.parts)
			parts[i] = edited
			return yield(&Tape{t.label, t.choices, parts})
		})
		if !more {
			return false
		}
	}
	return true
}

// pruned returns the empty part, the parts of the same kind inside t, and t without each of its own parts.
func (t *Tape) pruned() []*Tape {
	edits := t.inner(t.label, []*Tape{{label: t.label}})
	for i := range t.parts {
		edits = append(edits, &Tape{t.label, t.choices, slices.Delete(slices.Clone(t.parts), i, i+1)})
	}
	return edits
}

func (t *Tape) inner(label string, found []*Tape) []*Tape {
	for _, part := range t.parts {
		if part.label == label {
			found = append(found, part)
		}
		found = part.inner(label, found)
	}
	return found
}

func (t *Tape) lowered() (edits []*Tape) {
	for i, choice := range t.choices {
		for _, lower := range slices.Compact([]int{0, choice / 2, choice - 1}) {
			if choice > 0 {
				choices := slices.Clone(t.choices)
				choices[i] = lower
				edits = append(edits, &Tape{t.label, choices, t.parts})
			}
		}
	}
	return edits
}

// chooser makes choices at random, or replays them, and records them either way.
type chooser struct {
	random            *rand.Rand
	played, recording *Tape
}

// enter starts a part, and returns the function that ends it.
func (c *chooser) enter(label string) (leave func()) {
	outer, earlier := *c, 0
	for _, part := range c.recording.parts {
		if part.label == label {
			earlier++
		}
	}
	c.played, c.recording = &Tape{}, &Tape{label: label}
	outer.recording.parts = append(outer.recording.parts, c.recording)
	for _, part := range outer.played.parts {
		if part.label == label {
			earlier--
			if earlier == -1 {
				c.played = part
			}
		}
	}
	return func() { *c = outer }
}

// weighted returns an index, with odds in proportion to the weights. It returns 0 in place of one whose weight is 0.
func (c *chooser) weighted(weights ...int) int {
	choice := c.choose(len(weights), func() int {
		total := 0
		for _, w := range weights {
			total += w
		}
		i := 0
		for left := c.random.IntN(total); left >= weights[i]; i++ {
			left -= weights[i]
		}
		return i
	})
	if weights[choice] == 0 {
		return 0
	}
	return choice
}

func (c *chooser) below(n int) int { return c.choose(n, func() int { return c.random.IntN(n) }) }

func (c *chooser) chance(percent int) bool { return c.weighted(100-percent, percent) == 1 }

func (c *chooser) choose(n int, draw func() int) (choice int) {
	if at := len(c.recording.choices); c.random != nil {
		choice = draw()
	} else if at < len(c.played.choices) {
		choice = c.played.choices[at] % n
	}
	c.recording.choices = append(c.recording.choices, choice)
	return choice
}

func pick[T any](g *generator, list ...T) T { return list[g.below(len(list))] }

// only is a weight that counts if ok.
func only(ok bool, weight int) int {
	if ok {
		return weight
	}
	return 0
}
