package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// windows is what a SELECT has asked of its window operators.
type windows struct {
	named map[string]*ast.WindowDef
	specs []logical.Window
	// after holds the columns that exist only above those operators.
	after scalar.ColSet
}

// The bits of ast.WindowDef.FrameOptions, from PostgreSQL's parsenodes.h. Each end bit follows its start bit.
const (
	frameWritten            = 0x00001
	frameRows               = 0x00004
	frameGroups             = 0x00008
	frameUnboundedPreceding = 0x00020
	frameUnboundedFollowing = 0x00080
	frameCurrentRow         = 0x00200
	framePreceding          = 0x00800
	frameExcludeCurrentRow  = 0x08000
	frameExcludeGroup       = 0x10000
	frameExcludeTies        = 0x20000
)

// declareWindows records the WINDOW clause, and returns the QUALIFY condition that travels in it.
func (b *binder) declareWindows(s *scope, list []*ast.Node) (qualify *ast.Node) {
	for _, n := range list {
		def := n.GetWindowDef()
		if def.Name == qualifyWindow && qualify == nil {
			if len(def.PartitionClause) != 1 {
				fail(b.pos(def.Location), "QUALIFY takes one condition")
			}
			qualify = def.PartitionClause[0]
			continue
		}
		if s.windows.named[def.Name] != nil {
			fail(b.pos(def.Location), "window %q is already defined", def.Name)
		}
		if s.windows.named == nil {
			s.windows.named = map[string]*ast.WindowDef{}
		}
		s.windows.named[def.Name] = b.inherit(s, def)
	}
	return qualify
}

func (b *binder) namedWindow(s *scope, name string, pos int) *ast.WindowDef {
	def := s.windows.named[name]
	if def == nil {
		failUnknown(pos, name, sortedKeys(s.windows.named), "window %q does not exist", name)
	}
	return def
}

// inherit completes a definition from the window that it refers to.
func (b *binder) inherit(s *scope, def *ast.WindowDef) *ast.WindowDef {
	if def.Refname == "" {
		return def
	}
	pos := b.pos(def.Location)
	base := b.namedWindow(s, def.Refname, pos)
	if def.PartitionClause != nil || def.OrderClause != nil && base.OrderClause != nil ||
		base.FrameOptions&frameWritten != 0 {
		fail(pos, "cannot override the PARTITION BY, ORDER BY or frame of window %q", def.Refname)
	}
	return &ast.WindowDef{
		PartitionClause: base.PartitionClause, OrderClause: slices.Concat(base.OrderClause, def.OrderClause),
		FrameOptions: def.FrameOptions, StartOffset: def.StartOffset, EndOffset: def.EndOffset, Location: def.Location,
	}
}

func (b *binder) windowCall(s *scope, n *ast.FuncCall, name string) *scalar.Expr {
	pos := b.pos(n.Location)
	if s.clause < inSelect {
		fail(pos, "window functions are not allowed in %s", s.clause)
	}
	if n.AggDistinct || n.AggOrder != nil {
		unsupported(pos, "DISTINCT or ORDER BY in the arguments of a window function")
	}
	def := b.inherit(s, n.Over)
	if def.Name != "" {
		def = b.namedWindow(s, def.Name, b.pos(def.Location))
	}
	var spec logical.Window
	var call logical.WindowCall
	s.within(inWindow, func() {
		call.Call = b.callOf(s, n, name)
		for _, key := range def.PartitionClause {
			spec.Partition = spec.Partition.With(b.keyColumn(s, b.expr(s, key)))
		}
		spec.Order = b.ordering(s, def.OrderClause)
	})
	if call.Func.Kind == scalar.ScalarFunc {
		fail(pos, "OVER is given, but %s is neither a window function nor an aggregate", name)
	}
	if call.Filter != nil && call.Func.Kind == scalar.WindowFunc {
		fail(pos, "FILTER is given, but %s is not an aggregate function", name)
	}
	call.Frame = b.frame(s, def, spec.Order)
	return b.resultRef(b.addWindowCall(&s.windows, spec, call), call.Args)
}

func (b *binder) addWindowCall(w *windows, spec logical.Window, call logical.WindowCall) scalar.ColID {
	at := slices.IndexFunc(w.specs, func(o logical.Window) bool {
		return o.Partition == spec.Partition && slices.Equal(o.Order, spec.Order)
	})
	if at < 0 {
		at, w.specs = len(w.specs), append(w.specs, spec)
	}
	b.searched(len(w.specs) + len(w.specs[at].Calls))
	for _, other := range w.specs[at].Calls {
		if other.Same(call.Call) && other.Frame.Equal(call.Frame) {
			return other.Col
		}
	}
	call.Col = b.columns.New(call.Func.Name, call.Func.Result)
	w.specs[at].Calls, w.after = append(w.specs[at].Calls, call), w.after.With(call.Col)
	return call.Col
}

func (b *binder) frame(s *scope, def *ast.WindowDef, order logical.Ordering) logical.Frame {
	has := func(bit int32) bool { return def.FrameOptions&bit != 0 }
	frame, pos := logical.DefaultFrame, b.pos(def.Location)
	if !has(frameWritten) {
		return frame
	}
	offsetType := scalar.BigInt
	switch {
	case has(frameRows):
		frame.Unit = logical.RowsFrame
	case has(frameGroups):
		frame.Unit = logical.GroupsFrame
		if order == nil {
			fail(pos, "a GROUPS frame requires ORDER BY")
		}
	case def.StartOffset != nil || def.EndOffset != nil:
		offsetType = b.distanceType(order, pos)
	}
	frame.Start = b.frameBound(s, def.FrameOptions, def.StartOffset, offsetType)
	frame.End = b.frameBound(s, def.FrameOptions>>1, def.EndOffset, offsetType)
	switch {
	case has(frameExcludeCurrentRow):
		frame.Exclude = logical.ExcludeCurrentRow
	case has(frameExcludeGroup):
		frame.Exclude = logical.ExcludeGroup
	case has(frameExcludeTies):
		frame.Exclude = logical.ExcludeTies
	}
	return frame
}

// distanceType returns the type of the offsets of a RANGE frame.
func (b *binder) distanceType(order logical.Ordering, pos int) scalar.Type {
	if len(order) != 1 {
		fail(pos, "a RANGE frame with an offset requires exactly one ORDER BY column")
	}
	t := b.columns.Get(order[0].Col).Type().Base()
	switch {
	case t.IsInteger():
		return scalar.BigInt
	case t == scalar.Real:
		return scalar.Double
	case t.Kind >= scalar.KindDate && t.Kind <= scalar.KindInterval, t == scalar.Opaque(timeWithZone(-1)):
		return scalar.Interval
	case !t.IsNumeric():
		unsupported(pos, "a RANGE frame with an offset over type "+t.String())
	}
	return t
}

func (b *binder) frameBound(s *scope, options int32, offset *ast.Node, t scalar.Type) logical.FrameBound {
	switch {
	case options&frameUnboundedPreceding != 0:
		return logical.FrameBound{Kind: logical.UnboundedPreceding}
	case options&frameUnboundedFollowing != 0:
		return logical.FrameBound{Kind: logical.UnboundedFollowing}
	case options&frameCurrentRow != 0:
		return logical.FrameBound{Kind: logical.CurrentRow}
	}
	e := b.coerce(b.expr(&scope{parent: s.parent, clause: inLimit, items: s.items}, offset), t)
	if options&framePreceding != 0 {
		return logical.FrameBound{Kind: logical.Preceding, Offset: b.constant(e, t, "PRECEDING")}
	}
	return logical.FrameBound{Kind: logical.Following, Offset: b.constant(e, t, "FOLLOWING")}
}

func (w *windows) over(node *logical.Node) *logical.Node {
	for _, spec := range w.specs {
		node = logical.New(spec, node)
	}
	return node
}
