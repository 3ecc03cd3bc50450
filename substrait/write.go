package substrait

import (
	"errors"
	"slices"
	"strconv"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"github.com/substrait-io/substrait-protobuf/go/substraitpb/extensions"
	"google.golang.org/protobuf/proto"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// Options suit a plan to its consumer. The zero value suits DataFusion.
type Options struct {
	// Share writes each shared CTE once, and refers to it. Otherwise each reader gets a copy, unless copies could
	// yield different rows.
	Share bool
	// BuildRight puts the input of which a hash table is built on the right, where the kind of join allows. Otherwise
	// it is on the left, where DataFusion builds.
	BuildRight bool
	// Extract writes the standard's extract, in place of the date_part of [Extension].
	Extract bool
	// GroupingSets writes several sets as one aggregate, whose fields DataFusion takes in another order than the
	// standard's. Otherwise each set gets an aggregate of its own, over a copy of the input.
	GroupingSets bool
	// BareKeys always groups by plain fields. Otherwise keys that may determine other fields stand in a coalesce, since
	// DataFusion would add those fields to the keys, and so move the measures from their places.
	BareKeys bool
}

// maxWritten bounds the relations and expressions of a plan, which copies could multiply without end.
const maxWritten = 1_000_000

// Marshal returns a plan as binary Substrait. It keeps the tree of joins and the places of filters, aggregates and
// limits. How to read a table, to join, and to spread work is left to the consumer.
func Marshal(plan *physical.Plan, o Options) (data []byte, err error) {
	if plan == nil || plan.Root == nil {
		return nil, errors.New("there is no plan")
	}
	defer catch(&err)
	w := &writer{
		Options: o, columns: plan.Columns, anchors: map[string]uint32{}, ctes: map[logical.ID]func() *relation{},
		out: &pb.Plan{Version: &pb.Version{MinorNumber: 85, Producer: "weir"}},
	}
	root := &pb.RelRoot{Input: w.result(plan).rel, Names: distinctNames(plan.Output)}
	w.out.Relations = append(w.out.Relations, &pb.PlanRel{RelType: &pb.PlanRel_Root{Root: root}})
	return proto.Marshal(w.out)
}

// distinctNames numbers the names that repeat, as in count and count_2. Some consumers take no others.
func distinctNames(output []logical.Output) []string {
	taken, numbers := map[string]bool{}, map[string]int{}
	for _, out := range output {
		taken[out.Name] = true
	}
	return mapped(output, func(out logical.Output) string {
		name := out.Name
		for numbers[out.Name]++; numbers[out.Name] > 1; numbers[out.Name]++ {
			name = out.Name + "_" + strconv.Itoa(numbers[out.Name])
			if !taken[name] {
				break
			}
		}
		taken[name] = true
		return name
	})
}

// writer holds the state of one call of Marshal.
type writer struct {
	Options
	columns *logical.Columns
	out     *pb.Plan
	// anchors numbers the functions that are declared so far.
	anchors map[string]uint32
	// ctes gives a new read of each CTE that is in scope.
	ctes map[logical.ID]func() *relation
	// outer has the fields of each row that the subquery which is being written may read, the nearest last.
	outer   [][]field
	written int
	// groupings counts the aggregates with keys that are written so far.
	groupings int
	// temporaries counts the fields that hold no column of the plan. They get IDs past those of the columns.
	temporaries int
}

func (w *writer) count() {
	w.written++
	if w.written > maxWritten {
		refuse("a plan of over %d relations and expressions, with the copies that Options.Share avoids,", maxWritten)
	}
}

func (w *writer) temporary() scalar.ColID {
	w.temporaries++
	return scalar.ColID(w.columns.Len() + w.temporaries)
}

// result returns the relation that has the plan's output, in its order.
func (w *writer) result(plan *physical.Plan) *relation {
	r := w.sorted(w.node(plan.Root), plan.Order)
	values := make([]value, len(plan.Output))
	for i, out := range plan.Output {
		shown := scalar.WithBlanks(w.columns.Ref(out.Col))
		if shown == nil {
			refuse("the trailing blanks of column %q, a bpchar that is not cast to text or char(n),", out.Name)
		}
		values[i] = w.expr(r.fields, shown)
	}
	return w.only(r, values)
}

// anchor returns the number by which the plan calls a function, given as "name:signature".
func (w *writer) anchor(urn, function string) uint32 {
	if anchor, ok := w.anchors[urn+" "+function]; ok {
		return anchor
	}
	at := slices.IndexFunc(w.out.ExtensionUrns, func(u *extensions.SimpleExtensionURN) bool { return u.Urn == urn })
	if at < 0 {
		at = len(w.out.ExtensionUrns)
		w.out.ExtensionUrns = append(w.out.ExtensionUrns,
			&extensions.SimpleExtensionURN{ExtensionUrnAnchor: uint32(at + 1), Urn: urn})
	}
	anchor := uint32(len(w.anchors) + 1)
	w.anchors[urn+" "+function] = anchor
	w.out.Extensions = append(w.out.Extensions, &extensions.SimpleExtensionDeclaration{
		MappingType: &extensions.SimpleExtensionDeclaration_ExtensionFunction_{
			ExtensionFunction: &extensions.SimpleExtensionDeclaration_ExtensionFunction{
				ExtensionUrnReference: uint32(at + 1), FunctionAnchor: anchor, Name: function,
			},
		},
	})
	return anchor
}
