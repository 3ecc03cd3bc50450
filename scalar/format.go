package scalar

import (
	"strconv"
	"strings"
)

// Format returns e as PostgreSQL's SQL, with the parentheses that it needs and no more. What name returns for a
// column is written as it is; a nil name writes @1, @2 and so on. A subquery's plan is written as "subquery".
// The text is for people: NULLs and numbers do not show their types.
func Format(e *Expr, name func(ColID) string) string {
	p := printer{name: name}
	p.expr(e, levelOr)
	return p.String()
}

// String returns e as SQL, with columns by number.
func (e *Expr) String() string { return Format(e, nil) }

// level is how tightly a form binds in PostgreSQL's grammar.
type level uint8

const (
	levelOr level = iota
	levelAnd
	levelNot
	levelIs
	levelComparison
	levelLike
	levelOperator
	levelSum
	levelProduct
	levelPower
	levelSign
	levelAtom
)

var opSymbols = [...]string{
	OpAnd: "AND", OpOr: "OR", OpEq: "=", OpNe: "<>", OpLt: "<", OpLe: "<=", OpGt: ">", OpGe: ">=",
	OpNotDistinct: "IS NOT DISTINCT FROM", OpIsNull: "IS NULL", OpIsTrue: "IS TRUE", OpIsFalse: "IS FALSE",
	OpIn: "IN", OpLike: "LIKE", OpSubquery: "",
}

// negatedSymbols are for the forms that take NOT inside them.
var negatedSymbols = [len(opSymbols)]string{
	OpNotDistinct: "IS DISTINCT FROM", OpIsNull: "IS NOT NULL", OpIsTrue: "IS NOT TRUE", OpIsFalse: "IS NOT FALSE",
	OpIn: "NOT IN", OpLike: "NOT LIKE",
}

// operator returns how e is written, if as an operator, and the expression whose arguments are its operands.
func (e *Expr) operator() (symbol string, binds level, operands *Expr) {
	symbol = opSymbols[e.op]
	if e.op == OpNot && negatedSymbols[e.args[0].op] != "" {
		e = e.args[0]
		symbol = negatedSymbols[e.op]
	}
	switch {
	case e.op == OpOr:
		return symbol, levelOr, e
	case e.op == OpAnd:
		return symbol, levelAnd, e
	case e.op == OpNot:
		return "NOT", levelNot, e
	case e.op.IsComparison():
		return symbol, levelComparison, e
	case e.op == OpIn, e.op == OpLike:
		return symbol, levelLike, e
	case symbol != "":
		return symbol, levelIs, e
	case e.op == OpCall && e.extra.fn.Infix != "" && strings.HasSuffix(e.extra.fn.Syntax, ")"):
		return "", levelComparison, e
	case e.op == OpCall && e.extra.fn.Infix != "" && (len(e.args) == 1 || len(e.args) == 2):
		return e.extra.fn.Infix, infixLevel(e.extra.fn.Infix, len(e.args)), e
	case e.op == OpConst && e.isBareNumber() && e.Value().sign() < 0:
		return "", levelSign, e
	}
	return "", levelAtom, e
}

func infixLevel(symbol string, operands int) level {
	switch symbol {
	case "+", "-":
		if operands == 1 {
			return levelSign
		}
		return levelSum
	case "*", "/", "%":
		return levelProduct
	case "^":
		return levelPower
	case "ILIKE", "NOT ILIKE":
		return levelLike
	}
	return levelOperator
}

type printer struct {
	strings.Builder
	name func(ColID) string
}

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		p.WriteString(part)
	}
}

// expr writes e where the grammar wants something that binds at least so tightly.
func (p *printer) expr(e *Expr, least level) {
	symbol, binds, e := e.operator()
	if binds < least {
		p.write("(")
		defer p.write(")")
	}
	switch {
	case symbol == "":
		p.atom(e)
	case e.op == OpNot:
		p.write("NOT ")
		p.expr(e.args[0], binds)
	case e.op == OpCall && len(e.args) == 1:
		p.write(symbol)
		p.expr(e.args[0], levelAtom) // two signs in a row would start a comment
	case e.op == OpAnd, e.op == OpOr:
		p.list(e.args, " "+symbol+" ", binds)
	default:
		p.infix(e, symbol, binds)
	}
}

func (p *printer) infix(e *Expr, symbol string, binds level) {
	left := binds
	if binds <= levelLike { // these do not chain
		left++
	}
	p.expr(e.args[0], left)
	p.write(" ", symbol)
	switch {
	case e.op == OpIn:
		p.enclosed(" (", e.args[1:], ")")
	case len(e.args) == 2:
		p.write(" ")
		p.expr(e.args[1], binds+1)
	}
}

func (p *printer) list(exprs []*Expr, separator string, least level) {
	for i, e := range exprs {
		if i > 0 {
			p.write(separator)
		}
		p.expr(e, least)
	}
}

func (p *printer) enclosed(before string, exprs []*Expr, after string) {
	p.write(before)
	p.list(exprs, ", ", levelOr)
	p.write(after)
}

func (p *printer) atom(e *Expr) {
	switch e.op {
	case OpColumn:
		if p.name != nil {
			p.write(p.name(e.Col()))
		} else {
			p.write("@", strconv.Itoa(int(e.id)))
		}
	case OpConst:
		p.constant(e)
	case OpParam:
		p.write("$", strconv.Itoa(e.Param()))
	case OpCase:
		p.caseOf(e.args)
	case OpCoalesce:
		p.enclosed("COALESCE(", e.args, ")")
	case OpCast:
		p.cast(e)
	case OpExists:
		p.write("EXISTS (subquery)")
	case OpAny:
		p.enclosed("ANY (SELECT ", e.args, " FROM subquery)")
	case OpSubquery:
		p.enclosed("(SELECT ", e.args, " FROM subquery)")
	default:
		p.call(e.extra.fn, e.args)
	}
}

// cast leaves out a database's default collation where the value had none, as a parameter has not.
func (p *printer) cast(e *Expr) {
	from, to := e.args[0].typ, e.typ.Collation()
	collates := from.Collation() != to && max(from.Collation().strength(), to.strength()) > 1 && e.typ.Kind == KindText
	if collates {
		p.write("(")
		defer p.write(" COLLATE ", to.String(), ")")
	}
	if from != e.typ && from.Collated(to) == e.typ {
		p.expr(e.args[0], levelAtom)
	} else {
		p.enclosed("CAST(", e.args, " AS "+e.typ.String()+")")
	}
}

func (p *printer) caseOf(args []*Expr) {
	p.write("CASE")
	for ; len(args) > 1; args = args[2:] {
		p.enclosed(" WHEN ", args[:1], "")
		p.enclosed(" THEN ", args[1:2], "")
	}
	if last := args[0]; last.op != OpConst || !last.Value().IsNull() {
		p.enclosed(" ELSE ", args, "")
	}
	p.write(" END")
}

func (p *printer) call(f *Func, args []*Expr) {
	switch {
	case f.Syntax != "":
		p.write(f.Write(len(args), func(i int, isOperand bool) string {
			part, least := printer{name: p.name}, levelOr
			if isOperand {
				least = levelOperator
			}
			part.expr(args[i], least)
			return part.String()
		}))
	case f.Spell != nil:
		texts := make([]string, len(args))
		for i, arg := range args {
			texts[i] = Format(arg, p.name)
		}
		p.write(f.Spell(texts))
	case !f.IsBuiltin():
		p.enclosed(QuoteIdent(f.Name)+"(", args, ")")
	case f.Name == "count" && len(args) == 0:
		p.write("count(*)")
	case f.external && keywords()[f.Name]:
		p.write(strings.ToUpper(f.Name))
	case f.Name == "extract" && args[0].op == OpConst && isPlainWord(args[0].Value().s):
		p.enclosed("extract("+args[0].Value().s+" FROM ", args[1:], ")")
	case f.Name == "position":
		p.enclosed("strpos(", args, ")")
	case f.Name == "extract":
		p.enclosed(`"extract"(`, args, ")")
	default:
		p.enclosed(f.Name+"(", args, ")")
	}
}

func (e *Expr) isBareNumber() bool {
	kind := e.Value().Kind()
	return kind == KindBigInt || kind == KindDecimal
}

func (p *printer) constant(e *Expr) {
	switch v := e.Value(); {
	case v.IsNull(), e.isBareNumber():
		p.write(v.String())
	case v.Kind() == KindBool:
		p.write(strings.ToUpper(v.asText()))
	case e.typ.Kind == KindUnknown, e.typ.Kind == KindText:
		p.write(QuoteLiteral(v.s))
	case e.typ.Kind >= KindDate && e.typ.Kind <= KindInterval:
		p.write(strings.ToUpper(e.typ.String()), " ", QuoteLiteral(v.String()))
	default:
		p.write(QuoteLiteral(v.String()), "::", e.typ.String())
	}
}
