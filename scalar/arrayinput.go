package scalar

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// splitArray reads the text of an array, and leaves its elements as texts.
func splitArray(text string) (Array, error) {
	r := arrayReader{rest: text}
	bounds, ok := r.bounds()
	ok = ok && r.list(0) && strings.Trim(r.rest, whitespace) == ""
	if len(r.Elements) == 0 {
		r.Dims = nil
	}
	if bounds != nil {
		ok = ok && slices.EqualFunc(bounds, r.Dims, func(a, b Dim) bool { return a.Length == b.Length })
		r.Dims = bounds
	}
	if !ok {
		return Array{}, fmt.Errorf("malformed array literal: %.100q", text)
	}
	return r.Array, nil
}

// arrayReader is the state of splitArray. Its methods report whether the text is well formed.
type arrayReader struct {
	Array
	rest string
	// depth is the number of dimensions, once an element has shown it.
	depth int
}

func (r *arrayReader) skip(token string) (found bool) {
	r.rest, found = strings.CutPrefix(strings.TrimLeft(r.rest, whitespace), token)
	return found
}

// bounds reads any subscripts before the elements, as in [0:2]={a,b,c}.
func (r *arrayReader) bounds() (dims []Dim, ok bool) {
	for r.skip("[") {
		var inside string
		inside, r.rest, _ = strings.Cut(r.rest, "]")
		first, last, hasBoth := strings.Cut(inside, ":")
		if !hasBoth {
			first, last = "1", first
		}
		lower, lowerErr := strconv.ParseInt(first, 10, 32)
		upper, upperErr := strconv.ParseInt(last, 10, 32)
		if lowerErr != nil || upperErr != nil {
			return nil, false
		}
		dims = append(dims, Dim{int(lower), int(upper - lower + 1)})
	}
	return dims, dims == nil || r.skip("=")
}

// list reads what stands in the braces of one dimension.
func (r *arrayReader) list(dim int) bool {
	if dim == maxDimensions || !r.skip("{") {
		return false
	}
	if dim == len(r.Dims) {
		r.Dims = append(r.Dims, Dim{Lower: 1, Length: -1})
	}
	length := 0
	for ; !r.skip("}"); length++ {
		if length > 0 && !r.skip(",") || !r.item(dim) {
			return false
		}
	}
	if r.Dims[dim].Length < 0 {
		r.Dims[dim].Length = length
	}
	return r.Dims[dim].Length == length
}

func (r *arrayReader) item(dim int) bool {
	r.rest = strings.TrimLeft(r.rest, whitespace)
	if strings.HasPrefix(r.rest, "{") {
		return r.depth != dim+1 && r.list(dim+1)
	}
	r.depth = dim + 1
	return len(r.Dims) == r.depth && r.element()
}

func (r *arrayReader) element() bool {
	quoted, ends := r.skip(`"`), `,}{"`
	if quoted {
		ends = `"`
	}
	var word []byte
	// Blanks and the word NULL are themselves as far as a backslash has been seen.
	literal, i := 0, 0
	for ; i < len(r.rest) && strings.IndexByte(ends, r.rest[i]) < 0; i++ {
		if r.rest[i] == '\\' && i+1 < len(r.rest) {
			i, literal = i+1, len(word)+1
		}
		word = append(word, r.rest[i])
	}
	r.rest = r.rest[i:]
	if quoted {
		r.Elements = append(r.Elements, TextValue(string(word)))
		return r.skip(`"`)
	}
	v := TextValue(string(word[:literal]) + strings.TrimRight(string(word[literal:]), whitespace))
	if literal == 0 && strings.EqualFold(v.s, "null") {
		v = Null
	}
	r.Elements = append(r.Elements, v)
	return len(word) > 0
}
