package logical

import (
	"errors"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// Reader is one read of a table or CTE that takes on columns as they are asked for, which keeps a query's IDs small.
// Nothing may ask for the Props of Node, or of a node above it, before the last call of Col.
type Reader struct {
	Node *Node

	columns *Columns
	leaf    Node
	read    ID
	alias   string
	table   *catalog.Table
	cte     *CTE
	outputs []Output // of the CTE's definition

	cols     []scalar.ColID
	ordinals []int
	from     []scalar.ColID
	wide     map[int]scalar.ColID // by ordinal, once searching ordinals would be slow
	colRoom  [4]scalar.ColID
	ordRoom  [4]int
}

const wideRead = 64

// ReadTable starts a read of t: a Scan, under a Filter if the table has a row filter.
func (c *Columns) ReadTable(t *catalog.Table, alias string) *Reader {
	r := c.newReader(alias)
	r.table, r.leaf.Op = t, Scan{Table: t, Alias: alias}
	if t.RowFilter != nil {
		cond := t.RowFilter.Substitute(t.RowFilter.Cols(), func(ref *scalar.Expr) *scalar.Expr {
			return c.Ref(r.Col(int(ref.Col()) - 1))
		})
		r.Node = New(Filter{scalar.AppendConjuncts(nil, cond)}, &r.leaf)
		r.Node.Source.Clause = RowFilterClause
	}
	return r
}

// ReadCTE starts a read of a CTE whose definition yields outputs.
func (c *Columns) ReadCTE(cte *CTE, outputs []Output, alias string) *Reader {
	r := c.newReader(alias)
	r.cte, r.outputs, r.leaf.Op = cte, outputs, Consumer{CTE: cte, Alias: alias, Read: r.read}
	return r
}

func (c *Columns) newReader(alias string) *Reader {
	r := &Reader{columns: c, read: c.NewRead(), alias: alias}
	r.Node, r.cols, r.ordinals = &r.leaf, r.colRoom[:0], r.ordRoom[:0]
	return r
}

// Col returns the column at a position of the table or CTE, and makes the read provide it.
func (r *Reader) Col(ordinal int) scalar.ColID {
	if r.cte != nil {
		return r.cteCol(r.outputs[ordinal])
	}
	if id := r.find(ordinal); id != 0 {
		return id
	}
	def := &r.table.Columns[ordinal]
	qualifier := r.qualifier(r.table.Name)
	col := Column{Qualifier: qualifier, Name: def.Name, Table: r.table, Ordinal: int32(ordinal), Read: r.read}
	id := r.add(ordinal, col, def.Type)
	if sample, ok := r.leaf.Op.(Sample); ok {
		r.Sample(sample)
	} else {
		r.leaf.Op = r.Scan()
	}
	return id
}

// Scan returns the read of a table, with the columns that have been asked for so far.
func (r *Reader) Scan() Scan {
	return Scan{Table: r.table, Alias: r.alias, Cols: slices.Clip(r.cols), Ordinals: slices.Clip(r.ordinals)}
}

// Sample makes the read of a table yield only a sample of its rows.
func (r *Reader) Sample(op Sample) {
	op.Scan = r.Scan()
	r.leaf.Op = op
}

// SetTarget completes m with the read of its table, whose row filter joins the conditions.
func (m *Modify) SetTarget(r *Reader) error {
	if filter, ok := r.Node.Op.(Filter); ok {
		if m.Has(OnlyInTarget) || m.Conflict != nil && m.Conflict.Action.Verb == Updates {
			return errors.New("this statement would change rows that the table's row filter hides")
		}
		if m.Verb != Inserts {
			m.On = slices.Concat(filter.Conds, m.On)
		}
	}
	if m.Verb != Inserts {
		r.Col(r.table.RowID())
	}
	m.Target = r.Scan()
	return nil
}

func (r *Reader) cteCol(out Output) scalar.ColID {
	if id := r.find(int(out.Col)); id != 0 {
		return id
	}
	id := r.add(int(out.Col), Column{Qualifier: r.qualifier(r.cte.Name), Name: out.Name}, r.columns.Get(out.Col).Type())
	r.from = append(r.from, out.Col)
	r.leaf.Op = Consumer{CTE: r.cte, Alias: r.alias, Read: r.read, Cols: slices.Clip(r.cols), From: slices.Clip(r.from)}
	return id
}

func (r *Reader) qualifier(name string) string {
	if r.alias != "" {
		return r.alias
	}
	return name
}

func (r *Reader) find(ordinal int) scalar.ColID {
	if i := slices.Index(r.ordinals[:min(len(r.ordinals), wideRead)], ordinal); i >= 0 {
		return r.cols[i]
	}
	return r.wide[ordinal]
}

func (r *Reader) add(ordinal int, col Column, t scalar.Type) scalar.ColID {
	id := r.columns.Add(col, t)
	if len(r.cols) == wideRead {
		r.wide = map[int]scalar.ColID{}
	}
	if r.wide != nil {
		r.wide[ordinal] = id
	}
	r.cols, r.ordinals = append(r.cols, id), append(r.ordinals, ordinal)
	return id
}
