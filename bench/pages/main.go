//go:build unix

// Command pages generates applications' databases and queries, and compares the pages that PostgreSQL reads for Weir's
// SQL with those that it reads for each query as written. It fails unless Weir answers every query with the same rows.
//
// Pages, unlike times, do not depend on what else the machine is doing. They leave out the processor's work, though,
// and count a cached page each time that it is read, so they favour a scan over many index probes.
//
//	go run ./bench/pages -seed 7 -queries 2000
//	go run ./bench/pages -seed 7 -case 123
//
// Each run starts a server and loads it, unless it is given one. That one keeps its databases for the next run, and so
// their statistics, which ANALYZE draws at random:
//
//	go run ./bench/pages -serve &
//	go run ./bench/pages -server URL -kind 'keyset|feed'
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/weir/weir/bench/internal/appgen"
	"github.com/weir/weir/internal/testserver"
)

type options struct {
	seed             uint64
	queries, schemas int
	scale            float64
	kinds            *regexp.Regexp
	// only has the numbers of the cases to run, in place of the first ones.
	only    []int
	detail  bool
	worst   int
	timeout time.Duration
	server  string
	serve   bool
}

func main() {
	o := options{kinds: regexp.MustCompile("")}
	flag.Uint64Var(&o.seed, "seed", 1, "decides the schemas, their rows and the queries")
	flag.IntVar(&o.queries, "queries", 2000, "how many queries to generate")
	flag.IntVar(&o.schemas, "schemas", 8, "how many schemas the queries take turns on")
	flag.Float64Var(&o.scale, "scale", 1, "multiplies the sizes of the tables")
	flag.TextVar(o.kinds, "kind", o.kinds, "run only the queries whose kinds match")
	flag.Func("only", "run only the cases with these `numbers`, between commas", o.choose)
	flag.Func("case", "show the tables, SQL and plans of the case with this `number`", func(number string) error {
		o.detail = true
		return o.choose(number)
	})
	flag.IntVar(&o.worst, "worst", 10, "how many of the worst queries to print")
	flag.DurationVar(&o.timeout, "timeout", 2*time.Second,
		"the time at which a query is cancelled; Weir's SQL gets twice the written query's time besides")
	flag.StringVar(&o.server, "server", "", "the `URL` of a server to make and keep the databases on")
	flag.BoolVar(&o.serve, "serve", false, "start a server, print its URL, and wait to be interrupted")
	flag.Parse()
	if flag.NArg() > 0 || o.queries < 1 || o.schemas < 1 || o.scale <= 0 || o.worst < 0 || o.timeout <= 0 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Stdout, &o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "pages:", err)
		os.Exit(1)
	}
}

func (o *options) choose(numbers string) error {
	for text := range strings.SplitSeq(numbers, ",") {
		number, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return err
		}
		o.only = append(o.only, int(number))
	}
	return nil
}

// cases returns the numbers of those to run.
func (o *options) cases() []int {
	if o.only != nil {
		return o.only
	}
	numbers := make([]int, o.queries)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func run(ctx context.Context, w io.Writer, o *options) error {
	server := &testserver.Server{URL: o.server}
	if o.server == "" {
		var err error
		server, err = testserver.Postgres(ctx)
		if err != nil {
			return err
		}
		defer server.Stop()
	}
	if o.serve {
		fmt.Fprintln(w, server.URL)
		<-ctx.Done()
		return nil
	}
	var all results
	for number := range o.schemas {
		some, err := runSchema(ctx, w, o, server, number)
		if err != nil {
			return fmt.Errorf("schema %d: %w", number, err)
		}
		all = append(all, some...)
	}
	if len(all) == 0 {
		return errors.New("no query is of such a kind")
	}
	if !o.detail {
		all.print(w, o.worst)
	}
	return all.err()
}

// runSchema measures the cases that fall to one schema, and loads it only if there are any.
func runSchema(ctx context.Context, w io.Writer, o *options, server *testserver.Server, number int) (results, error) {
	schema := appgen.NewSchema(o.seed, number, o.scale)
	var all results
	for _, i := range o.cases() {
		if i%o.schemas != number {
			continue
		}
		if q := schema.Query(o.seed, i); o.kinds.MatchString(q.Kind) {
			all = append(all, &result{number: i, Query: q})
		}
	}
	if len(all) == 0 {
		return nil, nil
	}
	db, err := open(ctx, server, schema)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	for _, r := range all {
		r.outcome, r.err = db.measure(ctx, r, o.timeout)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if o.detail {
			db.show(ctx, w, r, o.timeout)
		}
	}
	return all, nil
}
