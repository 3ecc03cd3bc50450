//go:build unix

package postgres_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/function"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/scalar"
)

// builtinNames leaves out those of types, whose call may be a cast.
func builtinNames(t *testing.T) (names []string) {
	table, err := os.ReadFile("../../function/signatures.tsv")
	require.NoError(t, err)
	for line := range strings.Lines(string(table)) {
		name, _, _ := strings.Cut(line, "\t")
		if _, isType := scalar.TypeNamed(name); !isType && !function.Knows(scalar.Opaque(name)) {
			names = append(names, name)
		}
	}
	return slices.Compact(names)
}

// someCall mostly gives a parameter its own type, and else another or none. It also returns the call as SQL.
func someCall(s *function.Signature, random *rand.Rand) (call function.Call, sql string) {
	others := []scalar.Type{
		scalar.SmallInt, scalar.Int, scalar.BigInt, scalar.Decimal, scalar.Real, scalar.Text, scalar.Date, scalar.Opaque("jsonb"),
		scalar.Opaque("cidr"), scalar.Opaque("int4range"), scalar.ArrayOf(scalar.Int), scalar.ArrayOf(scalar.Text),
	}
	var args []string
	for _, p := range s.Params {
		t := p.Type
		switch choice := random.IntN(6); {
		case choice == 0:
			t = scalar.Unknown
		case choice == 1, function.IsPolymorphic(t), t == scalar.Record, t == scalar.Opaque("name"):
			t = others[random.IntN(len(others))]
		}
		call.Args, args = append(call.Args, scalar.Const(scalar.Null, t)), append(args, "NULL::"+t.String())
	}
	if function.IsOperator(s.Name) {
		return call, strings.Join(slices.Insert(args, len(args)-1, s.Name), " ")
	}
	return call, scalar.QuoteIdent(s.Name) + "(" + strings.Join(args, ", ") + ")"
}

// Package function must take the calls that the server takes, and give them the same type. All operators and overloaded
// functions are tried, and a sample of the others.
func TestSignaturesResolveAsOnTheServer(t *testing.T) {
	conn, err := pgconn.Connect(t.Context(), testserver.Require(t, testserver.Postgres).URL)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	random, taken := rand.New(rand.NewPCG(1, 0)), 0
	for _, name := range builtinNames(t) {
		overloads := slices.DeleteFunc(slices.Clone(function.Builtins(name)), func(s *function.Signature) bool { return s.Extension != "" })
		for _, s := range overloads {
			if s.Kind == scalar.WindowFunc || len(s.Params) == 0 || len(overloads) == 1 && random.IntN(4) > 0 {
				continue
			}
			call, sql := someCall(s, random)
			want, refused := conn.Prepare(t.Context(), "", "SELECT "+sql, nil)
			choice, err := function.Resolve(call, overloads)
			if !assert.Equal(t, refused == nil, err == nil, "%s: %v, and on the server %v", sql, err, refused) || err != nil {
				continue
			}
			taken++
			// Weir holds a name as a text.
			if oid := want.Fields[0].DataTypeOID; oid != pgtype.NameOID && oid != pgtype.NameArrayOID {
				got, err := conn.Prepare(t.Context(), "", "SELECT NULL::"+choice.Func.Result.String(), nil)
				require.NoError(t, err, sql)
				assert.Equal(t, oid, got.Fields[0].DataTypeOID, "%s is no %s", sql, choice.Func.Result)
			}
		}
	}
	assert.Greater(t, taken, 1000)
}
