package frontend

// keyword is a class of words that the passes before the parser must tell apart.
type keyword uint8

const (
	plainWord keyword = iota
	kwAnd
	kwAs
	kwAtomic
	kwBetween
	kwCase
	kwCreate
	kwEnd
	kwJoin
	kwLimit
	kwMatch
	kwNot
	kwQualify
	kwQuery // begins a query, as SELECT does
	kwReplace
	kwRetried // a function whose arguments the parser tries in two forms
	kwSelect
	kwSeparator // ends the operand before it, as a comma does
	kwSetOp
	kwTail     // begins a clause that follows QUALIFY, as LIMIT does
	kwTwoForms // as kwRetried, but a comma tells which form it has
	kwWindow
)

func keywordOf(word string) keyword {
	var lower [len("match_phrase_prefix")]byte
	if len(word) < 2 || len(word) > len(lower) {
		return plainWord
	}
	for i := range len(word) {
		lower[i] = word[i]
		if word[i] >= 'A' && word[i] <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	switch string(lower[:len(word)]) {
	case "and":
		return kwAnd
	case "as":
		return kwAs
	case "atomic":
		return kwAtomic
	case "between":
		return kwBetween
	case "case":
		return kwCase
	case "create":
		return kwCreate
	case "end":
		return kwEnd
	case "join":
		return kwJoin
	case "limit":
		return kwLimit
	case "match", "match_any", "match_all", "match_phrase", "match_phrase_prefix", "match_regexp":
		return kwMatch
	case "not":
		return kwNot
	case "qualify":
		return kwQualify
	case "values", "table", "with":
		return kwQuery
	case "replace":
		return kwReplace
	case "substring", "overlay":
		return kwTwoForms
	case "json_object":
		return kwRetried
	case "select":
		return kwSelect
	case "or", "when", "then", "else":
		return kwSeparator
	case "union", "intersect", "except":
		return kwSetOp
	case "order", "offset", "fetch", "for":
		return kwTail
	case "window":
		return kwWindow
	}
	return plainWord
}

func (k keyword) beginsQuery() bool { return k == kwSelect || k == kwQuery }

func (k keyword) followsSelect() bool { return k == kwSetOp || k == kwTail || k == kwLimit }
