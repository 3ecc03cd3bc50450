package plantest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weir/weir/internal/slt"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
)

// listOrAll returns nil for the word "all", and otherwise a list that is not nil.
func listOrAll(words []string) []string {
	if slices.Equal(words, []string{"all"}) {
		return nil
	}
	return append([]string{}, slt.List(words)...)
}

// withCapability returns the capabilities after `set joins`, `set forms` or `set functions`.
func withCapability(old physical.Capabilities, setting string, words []string) (physical.Capabilities, error) {
	c, names := old.Clone(), listOrAll(words)
	switch {
	case setting == "functions":
		c.Functions = names
	case setting == "forms" && names == nil:
		c.Forms = nil
	case setting == "forms":
		c.Forms = []physical.Form{}
		for _, name := range names {
			c.Forms = append(c.Forms, physical.Form(name))
		}
	case names == nil:
		c.Joins = nil
	case len(words) == 0:
		return c, errors.New("an operator and its kinds must follow, or all")
	default:
		kinds, err := joinKinds(slt.List(words[1:]))
		if c.Joins == nil {
			c.Joins = map[string][]logical.JoinKind{}
		}
		c.Joins[words[0]] = kinds
		return c, err
	}
	return c, nil
}

func joinKinds(names []string) (kinds []logical.JoinKind, err error) {
	for _, name := range names {
		kind := logical.InnerJoin
		for kind <= logical.MarkJoin && kind.String() != name {
			kind++
		}
		if kind > logical.MarkJoin {
			return nil, fmt.Errorf("%q is no kind of join: there are inner, left, full, semi, anti and mark", name)
		}
		kinds = append(kinds, kind)
	}
	return kinds, nil
}
