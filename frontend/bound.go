package frontend

import (
	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// partition reads FOR VALUES or DEFAULT.
func (d *definer) partition(name catalog.Name, of *catalog.Partitioning, spec *ast.PartitionBoundSpec,
) *catalog.Partition {
	part, pos := &catalog.Partition{Name: name, Default: spec.IsDefault}, d.pos(spec.Location)
	switch {
	case spec.IsDefault:
	case spec.Strategy != of.Method.String()[:1]: // the parser gives a method's first letter
		fail(pos, "invalid bound for a %s partition", of.Method)
	case of.Method == catalog.ByRange:
		part.From, part.To = d.rangeBound(of.Key, spec.Lowerdatums, pos), d.rangeBound(of.Key, spec.Upperdatums, pos)
	case of.Method == catalog.ByList:
		for _, n := range spec.Listdatums {
			part.Values = append(part.Values, d.boundValue(n, of.Key[0].Type()))
		}
	default:
		part.Modulus, part.Remainder = uint64(spec.Modulus), uint64(spec.Remainder)
	}
	return part
}

func (d *definer) rangeBound(key []*scalar.Expr, items []*ast.Node, pos int) (b catalog.Bound) {
	if len(items) != len(key) {
		fail(pos, "FROM and TO need one value for each column of the partition key")
	}
	var end string
	for i, n := range items {
		word := endlessBound(n)
		switch {
		case end != "" && word != end:
			fail(pos, "every value of a bound after %s must be that too", end)
		case word == "":
			b.Values = append(b.Values, d.boundValue(n, key[i].Type()))
		}
		end = word
	}
	b.After = end == "maxvalue"
	return b
}

// endlessBound returns "minvalue" or "maxvalue" for one of those, which parse as columns, and else nothing.
func endlessBound(n *ast.Node) string {
	if fields := n.GetColumnRef().GetFields(); len(fields) == 1 {
		if word := stringOf(fields[0]); word == "minvalue" || word == "maxvalue" {
			return word
		}
	}
	return ""
}

func (d *definer) boundValue(n *ast.Node, t scalar.Type) scalar.Value {
	pos := d.pos(locationOf(n))
	e := d.must(scalar.Assign(d.expr(&scope{clause: inDefinition}, n), t))
	if e.Traits().Has(scalar.HasSubquery) {
		fail(pos, "a partition's bound cannot hold a subquery")
	}
	v, err := scalar.Eval(e, scalar.TableRow{In: d.Settings})
	check(pos, err)
	return v
}
